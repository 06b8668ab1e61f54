@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.*
@param PageContext frame
@param Selection selection
@param Plan plan
@param boolean canRehearse
@param java.util.List<String> missing
@template.Layout(frame = frame, title = "Plan a redrive", section = "replays", content = @`
  <div class="narrow stack">
    @template.Stages(1)
    <header class="title">
      <div>
        <h1>${plan.selected() == 0 ? "Nothing here can be redriven" : HumanFormat.count(plan.selected(), "dead letter") + " can be redriven"}</h1>
        @template.Chips(selection.with("consumer", plan.consumer()))
      </div>
    </header>
    @template.Missing(missing)
    @if(plan.selected() == 0 && plan.skipped().isEmpty())
      <p class="note">No dead letter matches.</p>
    @elseif(plan.selected() == 0)
      <p class="note danger" role="alert"><b>Refused.</b> Only safe dead letters are replayed. Clear the reasons below first.</p>
    @elseif(plan.liveInstances() == 0)
      @template.NobodyRuns(plan.consumer())
    @endif
    @if(!plan.skipped().isEmpty())
      <section class="card">
        <header><h2>${HumanFormat.number(plan.skippedTotal())} will be left alone</h2></header>
        <ul class="steps">
          @for(Plan.Skip skip : plan.skipped())
            @template.Obstacle(frame, java.util.List.of("needs-fix", "capped", "unread").contains(skip.label()) ? "needs-fix" : "unsafe", HumanFormat.number(skip.count()) + " " + skip.label().replace('-', ' '), HumanFormat.sentence(skip.reason()), RemedyLink.of(skip.label(), selection, canRehearse))
          @endfor
        </ul>
      </section>
    @endif
    @if(plan.selected() == 0)
      <div class="actions"><a class="button" href="${selection.home()}">Back</a></div>
    @elseif(frame.readOnly())
      @template.ReadOnly(frame)
    @else
      <section class="card">
        <header><h2>How to run it</h2></header>
        <form class="body fields" method="post" action="${selection.at("/redrive")}">
          <div class="trio">
            <label>Canary <input type="number" name="canary" min="0" max="${RedriveOptions.MAX_CANARY}" value="${frame.typed("canary", "" + plan.options().canary())}"><small>These go first. If they fail, it stops.</small></label>
            <label>Rate <input type="number" name="rate" min="0.001" step="any" placeholder="Full speed" value="${frame.typed("rate", "")}"><small>Messages a second, at most.</small></label>
            <label>Limit <input type="number" name="limit" min="1" placeholder="All" value="${frame.typed("limit", "")}"><small>Replay only this many.</small></label>
          </div>
          <label class="choice"><input type="checkbox" name="letPass" checked="${!frame.typed("letPass", "").isEmpty()}"><span>Let later messages pass<small>By default, new messages of a key wait for its dead letters. If they pass, they overtake them, and the redrive skips those that turn unsafe.</small></span></label>
          @template.Signature(frame = frame)
          <div class="actions"><button class="button primary">Continue</button><a class="button" href="${selection.home()}">Back</a></div>
        </form>
      </section>
    @endif
  </div>
`)
