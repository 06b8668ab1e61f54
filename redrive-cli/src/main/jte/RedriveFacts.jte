@import dev.backstop.cli.text.HumanFormat
@param dev.backstop.triage.Redrive redrive
!{var options = redrive.options();}
<dt>Consumer</dt><dd>${redrive.consumer()}, with ${HumanFormat.count(redrive.liveInstances(), "instance")} running</dd>
<dt>Filter</dt><dd><code>${redrive.filter()}</code></dd>
<dt>Canary</dt><dd>${options.canary() == 0 ? "None" : HumanFormat.count(options.canary(), "message")}</dd>
<dt>Rate</dt><dd>${options.rate().isEmpty() ? "Full speed, behind live traffic" : java.math.BigDecimal.valueOf(options.rate().getAsDouble()).stripTrailingZeros().toPlainString() + " a second"}</dd>
<dt>Later messages</dt><dd>${options.letsPass() ? "May pass the dead letters of their key" : "Wait for the dead letters of their key"}</dd>
