@import dev.backstop.cli.text.HumanFormat
@param PageContext frame
@param dev.backstop.triage.Redrive redrive
@template.Layout(frame = frame, title = "Confirm the redrive", section = "replays", content = @`
  <div class="narrow stack">
    @template.Stages(2)
    <header class="title">
      <div>
        <h1>Redrive ${HumanFormat.count(redrive.total(), "dead letter")}?</h1>
        <p class="muted">The set is now fixed: later failures do not join it. Unconfirmed, the plan lapses in an hour.</p>
      </div>
    </header>
    @template.Waiting(redrive)
    <section class="card">
      <dl class="facts">@template.RedriveFacts(redrive)</dl>
      @if(!frame.readOnly())
        <form class="body fields" method="post" action="/redrives/${redrive.id()}/confirm">
          @template.Signature(frame, "Why will they succeed now?")
          <div class="actions"><button class="button primary">Start the redrive</button><a class="button" href="/">Not now</a></div>
        </form>
      @endif
    </section>
    @if(frame.readOnly())@template.ReadOnly(frame)@endif
  </div>
`)
