@param String label
<span class="badge ${label}">${PageFormat.heading(label)}</span>
