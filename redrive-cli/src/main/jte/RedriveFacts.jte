@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.cli.text.ReplayWords
@param dev.backstop.triage.Redrive redrive
!{var options = redrive.options();}
<dt>Consumer</dt><dd>${redrive.consumer()}, with ${HumanFormat.count(redrive.liveInstances(), "instance")} running</dd>
@if(redrive.version() != null)<dt>Version</dt><dd><code>${redrive.version()}</code></dd>@endif
<dt>Filter</dt><dd><code>${redrive.filter()}</code></dd>
<dt>Canary</dt><dd>${options.canary() == 0 ? "None" : HumanFormat.count(options.canary(), "message")}</dd>
<dt>Rate</dt><dd>${options.rate().isEmpty() ? "Full speed, behind live traffic" : java.math.BigDecimal.valueOf(options.rate().getAsDouble()).stripTrailingZeros().toPlainString() + " a second"}</dd>
@if(redrive.kind() == dev.backstop.triage.Redrive.Kind.REDRIVE)
  <dt>Later messages</dt><dd>${options.letsPass() ? "May pass the dead letters of their key" : "Wait for the dead letters of their key"}</dd>
@else
  <dt>Publish</dt><dd>${PageFormat.capital(ReplayWords.published(ReplayWords.publishes(redrive)))}</dd>
@endif
