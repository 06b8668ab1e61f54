@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.*
@param Details details
@param Payload payload
!{long id = details.deadLetter().id();}
<section class="card" id="payload">
  <header>
    <h2>Payload</h2>
    @if(payload != null)<a href="/dead-letters/${id}">Hide</a>@endif
  </header>
  @if(payload == null)
    <div class="body split">
      <p class="muted">
        ${details.payloadSize().isEmpty() ? "A tombstone" : HumanFormat.count(details.payloadSize().getAsInt(), "byte")}${details.deadLetter().edited() ? ", edited" : ""}.
        Hidden until you ask, since it may hold personal data.
      </p>
      <a class="button" href="/dead-letters/${id}/payload#payload">Show the payload</a>
    </div>
  @else
    @if(payload.edited() != null)
      @template.Bytes("Edited, and what a redrive runs", payload.edited())
    @endif
    @if(payload.original() == null)
      <div class="body muted">The broker delivered a tombstone, which has no payload.</div>
    @else
      @template.Bytes("As delivered", payload.original())
    @endif
    @for(Details.Step step : details.steps())
      @if(step.resultJson() != null)
        @template.Bytes("Result of the step " + step.name(), step.resultJson().getBytes(java.nio.charset.StandardCharsets.UTF_8))
      @endif
    @endfor
  @endif
</section>
