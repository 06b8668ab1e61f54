@import dev.backstop.cli.text.Words
@param java.time.Instant at
<time datetime="${at.toString()}" title="${Words.time(at)}">${Words.ago(at)}</time>
