@param PageContext frame
@param Selection selection
!{boolean filtered = !selection.with("cause", null).isAll();}
@template.Layout(frame = frame, title = "No dead letters", section = "causes", content = @`
  <section class="card empty narrow">
    <h1>No dead letter has the cause <code>${selection.get("cause")}</code>${filtered ? " and matches the filter" : ""}</h1>
    <p>If there were some, they were all redriven or discarded.</p>
    <div class="actions">
      @if(filtered)<a class="button" href="${Selection.ALL.with("cause", selection.get("cause")).causePage()}">The whole cause</a>@endif
      <a class="button" href="/causes">All causes</a>
      <a class="button" href="/audit">Audit trail</a>
    </div>
  </section>
`)
