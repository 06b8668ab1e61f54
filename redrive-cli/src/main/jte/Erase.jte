@import dev.backstop.cli.text.Cautions
@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.*
@param PageContext frame
@param Selection selection
@param ParkedTally parked
@param ChangePreview dead
@param String token
!{long count = parked.total() + dead.count(); String back = parked.total() > 0 ? selection.at("/parked") : selection.home();}
!{String waiting = parked.total() == 0 ? "" : HumanFormat.count(parked.total(), "parked message");}
!{long notJson = parked.filter().notJson() + dead.filter().notJson();}
@template.Layout(frame = frame, title = "Erase", content = @`
  <div class="narrow stack">
    @if(notJson > 0)<p class="note warning">${Cautions.notJson(notJson)}</p>@endif
    @if(count == 0)
      <section class="card empty">
        <h1>There is nothing to erase</h1>
        <p>No stored message matches.</p>
        <div class="actions"><a class="button" href="${back}">Back</a></div>
      </section>
    @else
      <header class="title"><h1>Erase ${waiting}${parked.total() > 0 && dead.count() > 0 ? " and " : ""}${dead.count() == 0 ? "" : HumanFormat.deadLetters(dead.count())}?</h1></header>
      <p class="note danger">They are deleted for good, with their edits, reasons, step results and unsent copies. No import brings them back. Your reason stays in the audit trail, so keep personal data out of it.</p>
      @if(parked.total() > 0)<p class="note warning">${Cautions.MAY_RUN_FIRST}</p>@endif
      <section class="card">
        <dl class="facts">
          <dt>Filter</dt><dd>@template.Chips(selection, "Every stored message")</dd>
          @if(parked.total() > 0)<dt>Parked</dt><dd><a href="${selection.at("/parked")}">${parked.description()}</a></dd>@endif
          @if(dead.count() > 0)<dt>Dead letters</dt><dd><a href="${selection.at("/dead-letters")}">${HumanFormat.verdicts(dead.tally().verdicts())}, of ${String.join(", ", dead.tally().consumers())}</a></dd>@endif
        </dl>
        @if(!frame.readOnly())
          <form class="body fields" method="post" action="${selection.at("/erase")}">
            <input type="hidden" name="tally" value="${token}">
            @template.Counted(dead.filter(), count, dead.fingerprint())
            @template.Signature(frame, "Which request is this?")
            <div class="actions"><button class="button danger">Erase ${HumanFormat.count(count, "message")}</button><a class="button" href="${back}">Back</a></div>
          </form>
        @endif
      </section>
      @if(frame.readOnly())@template.ReadOnly(frame)@endif
    @endif
  </div>
`)
