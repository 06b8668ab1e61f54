@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.cli.text.ReplayWords
@import dev.backstop.triage.*
@param Redrive replay
!{boolean estimated = replay.kind() == Redrive.Kind.REPROCESS && replay.state() != Redrive.State.FINISHED;}
<div class="body progress">
  <p><b>${HumanFormat.number(replay.processed())}</b> <span class="muted">of ${estimated ? "about " : ""}${HumanFormat.number(replay.total())} ${ReplayWords.counts(replay.kind()).processed()}</span></p>
  @template.Bar(BarSegment.of(replay))
  <dl>
    @for(BarSegment share : BarSegment.of(replay))
      <div class="${share.label()}"><dt><i class="dot"></i>${PageFormat.heading(share.label())}</dt><dd>${HumanFormat.number(share.count())}</dd></div>
    @endfor
  </dl>
</div>
