@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.*
@param PageContext frame
@param Details details
@param String shown
@param boolean canRehearse
@param Payload payload = null
@param java.util.List<AuditEntry> audit
!{DeadLetter deadLetter = details.deadLetter(); Selection selection = Selection.of(deadLetter);}
@template.Layout(frame = frame, title = "Dead letter " + deadLetter.id(), section = "dead-letters", content = @`
  <header class="title">
    <div>
      <p class="eyebrow"><a href="/dead-letters">Dead letters</a> / ${deadLetter.id()}</p>
      <h1>Dead letter ${deadLetter.id()} @template.Badge(deadLetter.verdict().label())@if(deadLetter.capped())@template.Badge("capped")@endif</h1>
      <p class="muted">${PageFormat.brief(deadLetter.summary())} · failed @template.Time(deadLetter.failedAt())</p>
    </div>
    <div class="actions">
      @if(frame.isOperator())<a class="button ${details.obstacles().isEmpty() ? "primary" : ""}" href="${selection.at("/redrive")}">Plan a redrive</a>@endif
      @if(!frame.readOnly())
        <a class="button" href="/dead-letters/${deadLetter.id()}/edit">Edit</a>
        <a class="button quiet-danger" href="${selection.at(BulkChange.DISCARD.path())}">Discard</a>
        <a class="button quiet-danger" href="${selection.at("/erase")}">Erase</a>
      @endif
    </div>
  </header>
  <div class="columns">
    <div class="stack">
      <section class="card" id="verdict">
        <header><h2>${details.obstacles().isEmpty() ? "Why it is safe" : "Why it cannot be redriven yet"}</h2></header>
        <ul class="steps">
          @for(Details.Obstacle obstacle : details.obstacles())
            !{String tone = obstacle.risk() == null ? "needs-fix" : "unsafe";}
            <%-- A rule's objection is the application's own text. --%>
            !{String reason = obstacle.risk() == dev.backstop.triage.Risk.RULE ? frame.reasonOr(obstacle.reason(), obstacle.risk().description()) : obstacle.reason();}
            @template.Obstacle(frame, tone, PageFormat.capital(reason), RemedyLink.advice(obstacle, canRehearse), RemedyLink.of(obstacle, selection, canRehearse))
          @else
            @template.Obstacle(frame, "safe", "It has no open risk, and waits for no fix", "The verdict is checked again at the moment it runs.", java.util.Optional.empty())
          @endfor
        </ul>
      </section>
      @if(!details.steps().isEmpty())
        @template.Steps(frame, details, shown)
      @endif
      <section class="card">
        <header><h2>Last failure</h2></header>
        <div class="body">
          <pre class="wrap" tabindex="0">${frame.reasonOr(deadLetter.reason(), deadLetter.summary())}</pre>
          @if(!frame.readsPayloads())
            @template.Withheld("The exception's text and stack trace may quote the message, so they are")
          @elseif(!details.stackTrace().isBlank())
            <details><summary>Stack trace</summary><pre tabindex="0">${details.stackTrace()}</pre></details>
          @endif
        </div>
      </section>
      @template.Payload(frame, "/dead-letters/" + deadLetter.id(), details.payloadSize(), deadLetter.edited(), details.steps(), payload)
      @template.Attempts(frame, details.history(), deadLetter.attempts())
    </div>
    <aside class="stack">@template.Facts(frame, details)</aside>
  </div>
  @if(!audit.isEmpty())
    <section class="card">
      <header><h2>Audit trail</h2></header>
      @template.AuditTable(frame, audit)
    </section>
  @endif
`)
