@param Selection selection
<span class="chips">
  @for(var field : selection.fields().entrySet())
    <span class="chip">${field.getKey()} <b>${field.getValue()}</b></span>
  @else
    <span class="muted">All dead letters</span>
  @endfor
</span>
