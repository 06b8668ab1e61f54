@param java.util.List<BarSegment> shares
<svg class="bar" viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true">
  @for(BarSegment share : shares)
    @if(share.count() > 0)
      <rect class="${share.label()}" x="${share.x()}" width="${share.width()}" height="1"></rect>
    @endif
  @endfor
</svg>
