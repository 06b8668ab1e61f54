@param PageContext frame
@param java.util.List<dev.backstop.triage.Redrive> replays
@template.Layout(frame = frame, title = "Replays", section = "replays", content = @`
  <header class="title">
    <div>
      <h1>Replays</h1>
      <p class="muted">Redrives, rehearsals, reconciliations and reprocesses, the latest first.</p>
    </div>
    <div class="actions">
      <a class="button" href="/redrives">Only redrives</a>
      @if(!frame.readOnly())
        <a class="button" href="/reconcile">Reconcile</a>
        <a class="button" href="/reprocess">Plan a reprocess</a>
      @endif
    </div>
  </header>
  <div id="replays" class="stack" data-live="3">
    @for(String warning : dev.backstop.cli.text.ReplayWords.unfinishedReprocesses(replays))
      <p class="note warning">${warning}</p>
    @endfor
    @if(replays.isEmpty())
      <section class="card empty">
        <h2>No replay has run yet</h2>
        <p>A rehearsal proves a fix, and a redrive replays safe dead letters. Start either from a cause.</p>
        <div class="actions"><a class="button" href="/causes">See the causes</a></div>
      </section>
    @else
      <section class="card">@template.RedriveTable(replays)</section>
    @endif
  </div>
`)
