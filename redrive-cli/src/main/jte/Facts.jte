@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.Header
@import dev.backstop.triage.*
@param Details details
!{DeadLetter deadLetter = details.deadLetter();}
<section class="card">
  <header><h2>Message</h2></header>
  <dl class="facts">
    <dt>Consumer</dt><dd><a href="${Selection.ALL.with("consumer", deadLetter.consumer()).at("/causes")}">${deadLetter.consumer()}</a></dd>
    <dt>Cause</dt><dd><a href="/causes/${deadLetter.cause()}"><code>${deadLetter.cause()}</code></a></dd>
    <dt>Kind</dt><dd>${deadLetter.kind().label()}</dd>
    <dt>Origin</dt><dd><code>${deadLetter.origin().toString()}</code></dd>
    <dt>Key</dt>
    <dd>
      !{String key = deadLetter.key() == null ? "" : dev.backstop.cli.text.Text.utf8(deadLetter.key()).orElse("");}
      @if(deadLetter.key() == null)
        <span class="muted">None</span>
      @elseif(key.isEmpty())
        <code>${ReadableBytes.inline(deadLetter.key())}</code>
      @else
        <a href="${Selection.ALL.with("consumer", deadLetter.consumer()).with("key", key).at("/dead-letters")}"><code>${ReadableBytes.inline(deadLetter.key())}</code></a>
      @endif
    </dd>
    <dt>Sent</dt><dd>${HumanFormat.time(details.timestamp())}</dd>
    <dt>Stored</dt><dd>${HumanFormat.time(details.storedAt())}</dd>
    <dt>Failed</dt><dd>${HumanFormat.time(deadLetter.failedAt())}</dd>
    <dt>Redrives</dt><dd>${deadLetter.redrives()}</dd>
    @if(!details.acceptedRisks().isEmpty())
      <dt>Approved</dt><dd>${String.join(", ", details.acceptedRisks().stream().map(Risk::label).toList())}</dd>
    @endif
  </dl>
</section>
<section class="card">
  <header><h2>Headers</h2></header>
  @if(details.headers().isEmpty())
    <div class="body muted">It has none.</div>
  @else
    <dl class="facts stacked">
      @for(Header header : details.headers())
        <dt>${header.name()}</dt>
        <dd>@if(header.value() == null)<span class="muted">No value</span>@else<code>${ReadableBytes.inline(header.value())}</code>@endif</dd>
      @endfor
    </dl>
  @endif
</section>
