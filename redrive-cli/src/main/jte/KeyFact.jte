@import dev.backstop.cli.text.Text
@param String consumer
@param byte[] key
@param String list
<dt>Key</dt>
<dd>
  @if(key == null)
    <span class="muted">None</span>
  @else
    !{String spelled = Text.ofKey(key); String link = Selection.ALL.with("consumer", consumer).with("key", spelled).at(list);}
    <%-- A server refuses a much longer address. --%>
    @if(link.length() <= 3000)<a href="${link}"><code class="whole">${spelled}</code></a>@else<code class="whole" tabindex="0">${spelled}</code>@endif
    @if(Text.keyAsQuoted(key).isPresent())<p class="muted small">As text: <code class="whole">${Text.keyAsQuoted(key).get()}</code></p>@endif
  @endif
</dd>
