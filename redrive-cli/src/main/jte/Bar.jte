@param java.util.List<Share> shares
<svg class="bar" viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true">
  @for(Share share : shares)
    @if(share.count() > 0)
      <rect class="${share.label()}" x="${share.x()}" width="${share.width()}" height="1"></rect>
    @endif
  @endfor
</svg>
