@import dev.backstop.cli.text.Words
@param java.time.Duration age
<span class="muted small">${age.toSeconds() < 5 ? "Up to date" : "Counted " + Words.duration(age) + " ago"}</span>
