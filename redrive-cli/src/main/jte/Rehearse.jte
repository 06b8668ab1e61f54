@import dev.backstop.cli.text.HumanFormat
@param PageContext frame
@param Selection selection
@param dev.backstop.triage.Tally tally
@param java.util.List<String> missing
@param boolean possible
!{long count = tally.verdicts().total();}
@template.Layout(frame = frame, title = "Rehearse", section = "replays", content = @`
  <div class="narrow stack">
    <header class="title"><h1>${possible ? "Rehearse " + HumanFormat.deadLetters(count) + "?" : "Rehearse"}</h1></header>
    @template.Missing(missing)
    @if(tally.consumers().size() > 1)
      <p class="note">A rehearsal belongs to one consumer, and this filter matches dead letters of ${tally.consumers().size()}.</p>
      <ul class="card steps">
        @for(String consumer : tally.consumers())
          <li><div><b>${consumer}</b></div><a class="button" href="${selection.with("consumer", consumer).at("/rehearse")}" aria-label="Rehearse those of ${consumer}">Rehearse</a></li>
        @endfor
      </ul>
    @elseif(!possible)
      <section class="card empty">
        @if(count == 0)
          <h2>No dead letter matches</h2>
        @else
          <h2>${tally.consumers().get(0)} cannot rehearse now</h2>
          <p>That needs a live instance of its newest version, built with <code>rehearsable()</code>.</p>
        @endif
        <div class="actions"><a class="button" href="${selection.home()}">Back</a></div>
      </section>
    @else
      <p class="note">The newest version runs them on live data, and their writes are rolled back. Those that pass no longer need a fix. Nothing is applied until a redrive.</p>
      <section class="card">
        <dl class="facts">
          <dt>Filter</dt><dd>@template.Chips(selection)</dd>
          <dt>Consumer</dt><dd>${tally.consumers().get(0)}</dd>
          <dt>Matching now</dt><dd>@template.Verdicts(tally.verdicts())</dd>
        </dl>
        @if(!frame.readOnly())
          <form class="body fields" method="post" action="${selection.at("/rehearse")}">
            <label>Limit <input type="number" name="limit" min="1" placeholder="All" value="${frame.typed("limit", "")}"><small>Rehearse only this many, the lowest ids first.</small></label>
            @template.Signature(frame, "Which fix is this to prove?")
            <div class="actions"><button class="button primary">Start the rehearsal</button><a class="button" href="${selection.home()}">Back</a></div>
          </form>
        @endif
      </section>
      @if(frame.readOnly())@template.ReadOnly(frame)@endif
    @endif
  </div>
`)
