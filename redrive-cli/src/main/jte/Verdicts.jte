@import dev.backstop.cli.text.HumanFormat
@param dev.backstop.triage.VerdictCounts verdicts
<div class="verdicts">
  @template.Bar(BarSegment.of(verdicts))
  <div>
    @for(BarSegment share : BarSegment.of(verdicts))
      @if(share.count() > 0)
        <span class="${share.label()}"><b>${HumanFormat.number(share.count())}</b> ${share.label().replace('-', ' ')}</span>
      @endif
    @endfor
  </div>
</div>
