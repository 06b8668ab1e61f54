@import dev.backstop.cli.text.HumanFormat
@param java.time.Duration age
<span class="age muted small">${age.toSeconds() < 5 ? "Up to date" : "Counted " + HumanFormat.duration(age) + " ago"}</span>
