@param PageContext frame
@param java.util.List<dev.backstop.triage.Redrive> redrives
@template.Layout(frame = frame, title = "Redrives", section = "replays", content = @`
  <header class="title">
    <div>
      <h1>Redrives</h1>
      <p class="muted">The latest first, from this console and from the command line.</p>
    </div>
    <a class="button" href="/replays">All replays</a>
  </header>
  <div id="redrives" data-live="3">
    @if(redrives.isEmpty())
      <section class="card empty">
        <h2>No redrive has run yet</h2>
        <p>A redrive replays safe dead letters through their consumer. Start one from a cause.</p>
        <div class="actions"><a class="button" href="/causes">See the causes</a></div>
      </section>
    @else
      <section class="card">@template.RedriveTable(redrives)</section>
    @endif
  </div>
`)
