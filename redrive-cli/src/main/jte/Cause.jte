@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.*
@param PageContext frame
@param Selection selection
@param Cause cause
@param boolean canRehearse
@param TrendChart chart
@param java.util.List<DeadLetter> examples
@param java.time.Duration age
!{Selection others = selection.with("cause", null);}
@template.Layout(frame = frame, title = PageFormat.brief(cause.summary()), section = "causes", content = @`
  <div id="cause" class="stack" data-live="10">
    <header class="title">
      <div>
        <p class="eyebrow"><a href="${others.at("/causes")}">Causes</a> / <code>${cause.id()}</code></p>
        <h1 title="${cause.summary()}">${PageFormat.brief(cause.summary())}</h1>
        <p class="muted">
          <a href="${Selection.ALL.with("consumer", cause.consumer()).at("/causes")}">${cause.consumer()}</a> ·
          ${cause.kind().label()} · first seen @template.Time(cause.firstSeen())
        </p>
      </div>
      @if(!frame.readOnly())
        <div class="actions">
          @if(canRehearse && cause.unfixed() > 0)
            <a class="button" href="${selection.at(BulkChange.MARK_FIXED.path())}">Mark fixed</a>
          @elseif(canRehearse)
            <a class="button" href="${selection.at("/rehearse")}">Rehearse</a>
          @endif
          <a class="button" href="${selection.at("/patch")}">Patch</a>
          <a class="button quiet-danger" href="${selection.at(BulkChange.DISCARD.path())}">${others.isAll() ? "Discard all" : "Discard these"}</a>
        </div>
      @endif
    </header>
    @if(!others.isAll())
      <p class="note">The counts and buttons here are narrowed by @template.Chips(others) <a href="/causes/${cause.id()}">Show the whole cause</a></p>
    @endif
    @template.Tiles(cause.verdicts(), selection, "Last seen " + HumanFormat.ago(cause.lastSeen()), cause.capped())
    <section class="card">
      <header><h2>What to do next</h2>@template.Age(age)</header>
      <ul class="steps">
        @if(cause.ready() > 0)
          <li class="safe">
            <i class="dot"></i>
            <div><b>${HumanFormat.count(cause.ready(), "dead letter")} ready to redrive</b><p class="muted">You see the plan before anything runs.</p></div>
            @if(frame.isOperator())<a class="button primary" href="${selection.at("/redrive")}">Plan a redrive</a>@endif
          </li>
        @endif
        @if(cause.unfixed() > 0 && dev.backstop.spi.UnusableResult.isIn(cause.exampleReason()))
          @template.Obstacle(frame, "needs-fix", HumanFormat.number(cause.unfixed()) + " with a step's result that the handler cannot use", "Open each, and correct the result.", java.util.Optional.of(new RemedyLink("List them", selection.with("verdict", "needs-fix").home())))
        @elseif(cause.unfixed() > 0)
          @template.Obstacle(frame, "needs-fix", HumanFormat.number(cause.unfixed()) + " would fail the same way again", (canRehearse ? "Deploy a fix, then prove it with a rehearsal." : "Deploy a fix, then mark this cause fixed.") + (cause.unfixed() > cause.verdicts().needsFix() ? " " + HumanFormat.number(cause.unfixed() - cause.verdicts().needsFix()) + " of them will stay unsafe." : ""), RemedyLink.of("needs-fix", selection, canRehearse))
        @endif
        @if(cause.capped() > 0)
          @template.Obstacle(frame, "needs-fix", HumanFormat.number(cause.capped()) + " capped", "They were redriven as often as their consumer allows. Find out why they keep failing.", RemedyLink.of("capped", selection))
        @endif
        @for(Risk risk : Risk.values())
          @if(cause.risks().containsKey(risk))
            @template.Obstacle(frame, "unsafe", HumanFormat.number(cause.risks().get(risk)) + " unsafe: " + risk.label(), HumanFormat.sentence(risk.description()), RemedyLink.of(risk.label(), selection))
          @endif
        @endfor
        @if(cause.fixed() > 0 && !frame.readOnly())
          @template.Obstacle(frame, "", HumanFormat.number(cause.fixed()) + (canRehearse ? " rehearsed, marked fixed or edited" : " marked fixed or edited"), "If the fix is not there after all, take that back.", java.util.Optional.of(new RemedyLink("Withdraw the fix", selection.at(BulkChange.WITHDRAW_FIX.path()))))
        @endif
      </ul>
    </section>
    @template.Chart(chart, others, "/causes/" + cause.id())
    <section class="card">
      <header><h2>Examples</h2><a href="${selection.at("/dead-letters")}">All ${HumanFormat.number(cause.count())}</a></header>
      @template.DeadLetterTable(frame, examples)
    </section>
  </div>
`)
