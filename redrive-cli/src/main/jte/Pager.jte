@param Selection selection
@param String path
@param Paging paging
@param java.util.OptionalLong next
@if(!paging.first() || next.isPresent())
  <footer>
    <nav class="actions" aria-label="Pages">
      @if(!paging.first() && paging.earlier().size() != 1)
        <a class="button" href="${selection.at(path)}">First page</a>
      @endif
      @if(!paging.earlier().isEmpty())
        <a class="button" rel="prev" href="${paging.previous(selection).at(path)}">Previous page</a>
      @endif
      @if(next.isPresent())
        <a class="button" rel="next" href="${paging.next(selection, next.getAsLong()).at(path)}">Next page</a>
      @endif
    </nav>
  </footer>
@endif
