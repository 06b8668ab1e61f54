@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.cli.text.ReplayWords
@import dev.backstop.triage.*
@param PageContext frame
@param Redrive redrive
@template.Layout(frame = frame, title = "Confirm the reprocess", section = "replays", content = @`
  <div class="narrow stack">
    @template.Stages(2, "reprocess")
    <header class="title">
      <div>
        <h1>Reprocess from about ${HumanFormat.count(redrive.total(), "record")}?</h1>
        <p class="muted">It reads up to the present. Unconfirmed, the plan lapses in an hour.</p>
      </div>
    </header>
    @template.Waiting(redrive)
    <p class="note warning">${ReplayWords.MUST_FINISH}</p>
    <section class="card">
      <dl class="facts">@template.RedriveFacts(redrive)</dl>
      @if(!frame.readOnly())
        <form class="body fields" method="post" action="/replays/${redrive.id()}/confirm">
          @template.Signature(frame, "What is this to correct?")
          <div class="actions"><button class="button primary">Start the reprocess</button><a class="button" href="/replays">Not now</a></div>
        </form>
      @endif
    </section>
    @if(frame.readOnly())@template.ReadOnly(frame)@endif
  </div>
`)
