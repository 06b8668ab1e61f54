@param Selection selection
@param boolean retry = true
<div class="actions">
  @if(retry)<a class="button primary" href="${selection.at(ParkedChange.RETRY.path())}">Retry now</a>@endif
  <a class="button" href="${selection.at(ParkedChange.GIVE_UP.path())}">Give up</a>
  <a class="button quiet-danger" href="${selection.at("/erase")}">Erase</a>
</div>
