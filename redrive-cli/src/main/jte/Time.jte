@import dev.backstop.cli.text.HumanFormat
@param java.time.Instant at
<time datetime="${at.toString()}" title="${HumanFormat.time(at)}">${HumanFormat.ago(at)}</time>
