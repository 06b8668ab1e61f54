@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.*
@param PageContext frame
@param Selection selection
@param Filter filter
@param String patch
@param EditPreview preview = null
@param String error = null
!{boolean ready = preview != null && preview.count() > 0;}
@template.Layout(frame = frame, title = "Patch", section = "dead-letters", content = @`
  <div class="narrow stack">
    <header class="title">
      <div>
        <h1>${ready ? "Patch " + HumanFormat.deadLetters(preview.count()) + "?" : "Patch payloads"}</h1>
        @template.Chips(selection)
      </div>
    </header>
    @if(error != null)
      <p class="note danger" role="alert">${error}</p>
    @elseif(preview != null && !ready)
      <p class="note warning" role="alert">${preview.unchanged() == 0 ? "No dead letter matches." : "This patch changes none of the " + HumanFormat.number(preview.unchanged()) + " that match: they have those values already, or are not JSON objects."}</p>
    @endif
    @if(ready)
      <p class="note">
        The originals are kept, and an edit counts as a fix. Nothing runs until you redrive.
        @if(preview.unchanged() > 0)${HumanFormat.number(preview.unchanged())} more match and stay as they are: they have those values already, or are not JSON objects.@endif
      </p>
      <section class="card">
        <header><h2>${preview.count() > preview.examples().size() ? "The first " + preview.examples().size() + " changes" : "The changes"}</h2></header>
        @for(EditPreview.Example example : preview.examples())
          <div class="body">
            <p class="muted small">Dead letter ${example.id()}</p>
            <pre class="wrap diff" tabindex="0">@for(DiffLine line : DiffLine.between(example.before(), example.after()))<span class="${line.tone()}">${line.text()}</span>@endfor</pre>
          </div>
        @endfor
        <form class="body fields" method="post" action="${selection.at("/patch")}">
          <input type="hidden" name="patch" value="${patch}">
          @template.Counted(filter, preview.count(), preview.fingerprint())
          @template.Signature(frame, "What was wrong with them?")
          <div class="actions"><button class="button primary">Patch ${HumanFormat.deadLetters(preview.count())}</button></div>
        </form>
      </section>
    @endif
    @if(frame.readOnly())
      @template.ReadOnly(frame)
    @else
      <form class="card body fields" method="post" action="${selection.at("/patch")}">
        <input type="hidden" name="csrf" value="${frame.csrf()}">
        <label>${ready ? "Or change the patch" : "JSON merge patch"}
          <textarea name="patch" rows="5" spellcheck="false" required placeholder='{"currency": "JPY", "obsolete": null}'>${patch}</textarea>
          <small>Its fields replace those of each payload, objects are merged, and null removes a field. The preview shows parts of payloads, and changes nothing.</small>
        </label>
        <div class="actions"><button class="button ${ready ? "" : "primary"}">Preview</button><a class="button" href="${selection.home()}">Back</a></div>
      </form>
    @endif
  </div>
`)
