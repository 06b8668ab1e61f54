@param Selection selection
@param String path
@if(selection.isAll())
  <section class="card empty clear">
    <h2>No dead letters</h2>
    <p>Nothing needs you. A message that fails for good will appear here.</p>
  </section>
@else
  <section class="card empty">
    <h2>Nothing matches this filter</h2>
    <p>They may have been redriven or discarded. The <a href="/audit">audit trail</a> would say so.</p>
    <div class="actions"><a class="button" href="${path}">Clear the filter</a></div>
  </section>
@endif
