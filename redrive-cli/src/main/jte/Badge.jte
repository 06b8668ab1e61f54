@param String label
<span class="badge ${label}">${Wording.heading(label)}</span>
