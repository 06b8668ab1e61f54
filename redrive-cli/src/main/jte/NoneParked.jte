@param Selection selection
<section class="card empty ${selection.isAll() ? "clear" : ""}">
  <h2>${selection.isAll() ? "No message is parked" : "No parked message matches this filter"}</h2>
  <p>A message that has stopped retrying is done, or among the <a href="${selection.at("/dead-letters")}">dead letters</a>.</p>
</section>
