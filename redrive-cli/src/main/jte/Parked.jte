@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.*
@import java.util.OptionalInt
@param PageContext frame
@param ParkedDetails details
@param boolean withPayload
@param java.util.List<AuditEntry> audit
!{ParkedMessage message = details.message(); Selection own = Selection.ALL.with("consumer", message.consumer()); byte[] original = details.payload().original();}
@template.Layout(frame = frame, title = "Parked message " + message.id(), section = "parked", content = @`
  <header class="title">
    <div>
      <p class="eyebrow"><a href="/parked">Parked messages</a> / ${message.id()}</p>
      <h1>Parked message ${message.id()}</h1>
      <p class="muted">${message.failure() == null ? "Not tried yet" : PageFormat.brief(message.failure().summary())} · parked @template.Time(message.parkedAt())</p>
    </div>
    @if(!frame.readOnly())@template.ParkedActions(selection = Selection.ALL.with("id", "" + message.id()), retry = message.nextTryAt() != null)@endif
  </header>
  <div class="columns">
    <div class="stack">
      <section class="card">
        <header><h2>Why it waits</h2></header>
        <ul class="steps">
          <li class="needs-fix">
            <i class="dot"></i>
            <div>
              <b>${PageFormat.capital(message.why())}</b>
              @if(message.nextTryAt() != null)<p class="muted">Its next try is ${PageFormat.due(message.nextTryAt())}, at ${HumanFormat.time(message.nextTryAt())}.</p>@endif
              @if(message.heldBehind() > 0)<p class="muted">It holds ${PageFormat.held(message)} later ${message.heldBehind() == 1 ? "message" : "messages"} of its key.</p>@endif
            </div>
            @if(message.behind().isPresent())
              <a class="button" href="/parked/${message.behind().getAsLong()}">See what holds it</a>
            @elseif(message.waitsFor() == ParkedMessage.WaitsFor.RESUME || message.waitsFor() == ParkedMessage.WaitsFor.INSTANCE)
              <a class="button" href="/consumers">See its consumer</a>
            @endif
          </li>
          @for(Details.Step step : details.steps())
            <li class="${step.inDoubt() ? "unsafe" : "safe"}">
              <i class="dot"></i>
              <div><b>Step <code>${step.name()}</code> ${step.inDoubt() ? "has no known result" : "has happened"}</b><p class="muted">Begun ${HumanFormat.time(step.startedAt())} on ${step.instance()}.</p></div>
            </li>
          @endfor
        </ul>
      </section>
      @if(message.failure() != null)
        <section class="card">
          <header><h2>Last failure</h2></header>
          <div class="body">
            <pre class="wrap" tabindex="0">${frame.reasonOr(message.failure().reason(), message.failure().summary())}</pre>
            @if(!frame.readsPayloads())@template.Withheld("The exception's text may quote the message, so it is")@endif
          </div>
        </section>
      @endif
      @template.Payload(frame = frame, page = "/parked/" + message.id(), size = original == null ? OptionalInt.empty() : OptionalInt.of(original.length), edited = details.payload().edited() != null, steps = details.steps(), payload = withPayload || details.payload().withheld() != null ? details.payload() : null)
      @template.Attempts(frame, details.history(), message.attempts())
    </div>
    <aside class="stack">
      <section class="card">
        <header><h2>Message</h2></header>
        <dl class="facts">
          <dt>Consumer</dt><dd><a href="${own.at("/parked/causes")}">${message.consumer()}</a></dd>
          @if(message.failure() != null)
            <dt>Cause</dt><dd><a href="${Selection.ALL.with("cause", message.failure().cause()).at("/parked")}"><code>${message.failure().cause()}</code></a></dd>
            <dt>Kind</dt><dd>${message.failure().kind().label()}</dd>
          @endif
          <dt>Origin</dt><dd><code>${message.origin().toString()}</code></dd>
          @template.KeyFact(message.consumer(), message.key(), "/parked")
          <dt>Sent</dt><dd>${HumanFormat.time(details.timestamp())}</dd>
          <dt>Parked</dt><dd>${HumanFormat.time(message.parkedAt())}</dd>
        </dl>
      </section>
      @template.Headers(frame, details.headers())
    </aside>
  </div>
  @if(!audit.isEmpty())
    <section class="card">
      <header><h2>Audit trail</h2></header>
      @template.AuditTable(frame, audit)
    </section>
  @endif
`)
