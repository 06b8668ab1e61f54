@import dev.backstop.cli.text.Words
@param dev.backstop.triage.VerdictCounts verdicts
<div class="verdicts">
  @template.Bar(Share.of(verdicts))
  <div>
    @for(Share share : Share.of(verdicts))
      @if(share.count() > 0)
        <span class="${share.label()}"><b>${Words.number(share.count())}</b> ${share.label().replace('-', ' ')}</span>
      @endif
    @endfor
  </div>
</div>
