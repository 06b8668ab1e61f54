@import dev.backstop.cli.text.HumanFormat
@param String title
@param byte[] bytes
@param String download = null
!{ReadableBytes rendition = ReadableBytes.of(bytes); boolean binary = rendition.format().equals("binary");}
<div class="body">
  <p class="muted small">${title} · ${rendition.format()} · ${HumanFormat.count(bytes.length, "byte")}@if(download != null) · <a href="${download}" download>Download</a>@endif</p>
  <pre class="${binary ? "" : "wrap"}" tabindex="0">${rendition.text()}</pre>
  @if(rendition.cut())<p class="muted small">This is its beginning.@if(download != null) The download has all of it.@endif</p>@endif
  @if(!binary && download != null)
    !{ReadableBytes hex = ReadableBytes.hex(bytes);}
    <details><summary class="muted small">${hex.cut() ? "Its first bytes" : "Its exact bytes"}</summary><pre tabindex="0">${hex.text()}</pre></details>
  @endif
</div>
