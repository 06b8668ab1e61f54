@param PageContext frame
@param String id
@template.Layout(frame = frame, title = "No dead letters", section = "causes", content = @`
  <section class="card empty narrow">
    <h1>No dead letter has the cause <code>${id}</code></h1>
    <p>If it had some, they were all redriven or discarded.</p>
    <div class="actions"><a class="button" href="/causes">All causes</a><a class="button" href="/audit">Audit trail</a></div>
  </section>
`)
