@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.*
@import java.nio.charset.StandardCharsets
@param PageContext frame
@param String page
@param java.util.OptionalInt size
@param boolean edited
@param java.util.List<Details.Step> steps
@param Payload payload
<section class="card" id="payload">
  <header>
    <h2>Payload</h2>
    @if(payload != null && payload.withheld() == null)<a href="${page}">Hide</a>@endif
  </header>
  @if(payload != null && payload.withheld() != null)
    <div class="body muted">It cannot be shown ${payload.withheld()}.</div>
  @elseif(payload == null)
    <div class="body split">
      <p class="muted">
        ${size.isEmpty() ? "A tombstone" : HumanFormat.count(size.getAsInt(), "byte")}${edited ? ", edited" : ""}.
        ${frame.readsPayloads() ? "Hidden until you ask, since it may hold personal data. The audit trail may record that you saw it." : "It is shown only to payload readers."}
      </p>
      @if(frame.readsPayloads())<a class="button" href="${page}/payload#payload">Show the payload</a>@endif
    </div>
  @else
    @if(payload.edited() != null)
      @template.Bytes("Edited, and what a redrive runs", payload.edited(), page + "/payload/edited")
    @endif
    @if(payload.readableView() != null)
      <div class="body">
        <p class="muted small">Readable view, as the consumer decoded it when it last failed</p>
        <pre class="wrap" tabindex="0">${ReadableBytes.of(payload.readableView().getBytes(StandardCharsets.UTF_8)).text()}</pre>
      </div>
    @endif
    @if(payload.original() == null)
      <div class="body muted">The broker delivered a tombstone, which has no payload.</div>
    @else
      @template.Bytes("As delivered" + (payload.schemaId().isPresent() ? " · schema id " + payload.schemaId().getAsLong() : ""), payload.original(), page + "/payload/original")
    @endif
    @for(Details.Step step : steps)
      @if(step.resultJson() != null)
        @template.Bytes(title = "Result of the step " + step.name(), bytes = step.resultJson().getBytes(StandardCharsets.UTF_8))
      @endif
    @endfor
  @endif
</section>
