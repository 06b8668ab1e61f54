@param Selection selection
@param String everything = "All dead letters"
<span class="chips">
  @for(String name : selection.fields().keySet())
    @for(String value : selection.all(name))<span class="chip">${name} <b>${value}</b></span>@endfor
  @else
    <span class="muted">${everything}</span>
  @endfor
</span>
