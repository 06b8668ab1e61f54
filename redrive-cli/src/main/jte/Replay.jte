@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.cli.text.ReplayWords
@import dev.backstop.triage.*
@param PageContext frame
@param Redrive replay
@param gg.jte.Content content
<%-- The frame of a replay's page, which renews itself until the replay has ended. --%>
!{boolean ended = replay.state().ended(); String live = ended && replay.inFlight() == 0 ? "0" : "1";}
!{String kind = replay.kind().label();}
@template.Layout(frame = frame, title = ReplayWords.name(replay), section = "replays", content = @`
  <div class="narrow stack">
    @if(replay.kind() == Redrive.Kind.REDRIVE || replay.kind() == Redrive.Kind.REPROCESS)@template.Stages(3, kind)@endif
    <div id="progress" class="stack" data-live="${live}" data-announce="${PageFormat.capital(kind)} ${replay.state().label()}">
      <header class="title"><h1>${ReplayWords.name(replay)} @template.Badge(replay.state().label())</h1></header>
      @if(!ended)@template.Waiting(replay)@endif
      ${content}
    </div>
    <%-- A region of its own, so that progress does not wipe what is being typed. --%>
    <div id="cancel" data-live="${live}">
      @if(!ended && !frame.readOnly())
        <details class="card filters" open="${!frame.refused().because().isEmpty()}">
          <summary><span class="strong">Cancel this ${kind}</span><span class="muted">It goes on if you close this page.</span></summary>
          <form class="fields" method="post" action="${ReplayPages.address(replay)}/cancel">
            @if(replay.kind() == Redrive.Kind.REPROCESS)<p class="note warning">${ReplayWords.MUST_FINISH}</p>@endif
            @template.Signature(frame, "Why stop it?")
            <div class="actions"><button class="button danger">Cancel the ${kind}</button></div>
          </form>
        </details>
      @endif
    </div>
  </div>
`)
