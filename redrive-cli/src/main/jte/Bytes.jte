@import dev.backstop.cli.text.HumanFormat
@param String title
@param byte[] bytes
!{ReadableBytes rendition = ReadableBytes.of(bytes);}
<div class="body">
  <p class="muted small">${title} · ${rendition.format()} · ${HumanFormat.count(bytes.length, "byte")}</p>
  <pre class="${rendition.format().equals("binary") ? "" : "wrap"}" tabindex="0">${rendition.text()}</pre>
  @if(rendition.cut())<p class="muted small">This is its beginning. <code>redrive-cli export</code> writes all of it.</p>@endif
</div>
