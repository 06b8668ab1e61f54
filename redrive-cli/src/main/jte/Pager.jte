@param Selection selection
@param String path
@param String cursor
@param boolean first
@param java.util.OptionalLong next
@if(!first || next.isPresent())
  <footer>
    <nav class="actions" aria-label="Pages">
      @if(!first)
        <a class="button" href="${selection.at(path)}">First page</a>
        <button type="button" class="button" data-back hidden>Back</button>
      @endif
      @if(next.isPresent())
        <a class="button" rel="next" href="${selection.with(cursor, Long.toString(next.getAsLong())).at(path)}">Next page</a>
      @endif
    </nav>
  </footer>
@endif
