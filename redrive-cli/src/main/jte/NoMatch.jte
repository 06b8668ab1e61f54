@param Selection selection
@param String path
@if(selection.isAll())
  <section class="card empty clear">
    <h2>No dead letters</h2>
    <p>A message that fails for good will appear here.</p>
  </section>
@else
  <section class="card empty">
    <h2>Nothing matches this filter</h2>
    <p>Check the filter. The <a href="/audit">audit trail</a> shows what was redriven or discarded, and messages that still retry are <a href="${selection.with("verdict", null).at("/parked")}">parked</a>.</p>
    <div class="actions"><a class="button" href="${path}">Clear the filter</a></div>
  </section>
@endif
