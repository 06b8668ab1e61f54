@import dev.backstop.cli.text.HumanFormat
@param dev.backstop.triage.Redrive replay
<dt>Started</dt><dd>${HumanFormat.time(replay.startedAt())} by ${replay.operator()}</dd>
@if(replay.endedAt() != null)
  <dt>Ended</dt><dd>${HumanFormat.time(replay.endedAt())}</dd>
@endif
<dt>Reason</dt><dd>${replay.reason()}</dd>
