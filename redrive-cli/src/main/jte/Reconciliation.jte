@import dev.backstop.Origin
@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.cli.text.ReplayWords
@import dev.backstop.triage.*
@param PageContext frame
@param Reconciliation account
@param Paging paging
@param Page<Origin> missing = null
@param String repairedCause = null
!{Redrive replay = account.progress(); boolean ended = replay.state().ended(); long lost = account.count(Standing.MISSING);}
!{Selection own = Selection.ALL.with("consumer", replay.consumer());}
@template.Replay(frame = frame, replay = replay, content = @`
  @if(ReplayWords.endedEarly(replay))
    @template.EndedEarly(replay, ReplayWords.PROVES_NOTHING)
  @elseif(ended)
    <p class="note ${lost > 0 ? "danger" : account.count(Standing.UNVERIFIABLE) > 0 ? "warning" : "success"}"><b>${ReplayWords.conclusion(account)}</b></p>
  @endif
  @for(String caution : account.cautions())<p class="note warning">${caution}</p>@endfor
  @if(ended && account.repaired() > 0)
    <p class="note warning"><b>The repair stored ${HumanFormat.deadLetters(account.repaired())}, with the risk “imported”.</b> ${ReplayWords.REPAIR_RISKS}</p>
    <div class="actions">
      @if(repairedCause == null)
        <a class="button" href="${own.at("/causes")}">See whether any are left</a>
      @else
        <a class="button primary" href="${own.with("cause", repairedCause).causePage()}">Approve and redrive them</a>
      @endif
    </div>
  @elseif(ended && lost > 0 && !account.repairs() && !frame.readOnly())
    <div class="actions"><a class="button primary" href="${own.with("since", account.since().toString()).with("until", java.util.Objects.toString(account.until(), "")).with("repair", "on").at("/reconcile")}">Reconcile again, with a repair</a></div>
  @endif
  <section class="card">
    @if(ended)
      <ul class="account">
        @for(Standing standing : Standing.values())
          <li class="${account.count(standing) == 0 ? "muted" : standing.label()}">
            <span><i class="dot"></i>${PageFormat.capital(standing.label())}</span>
            <b>${HumanFormat.number(account.count(standing))}</b>
            <small>${PageFormat.capital(ReplayWords.meaning(standing))}</small>
          </li>
        @endfor
      </ul>
    @else
      <div class="body progress">
        <p><b>${HumanFormat.number(ReplayWords.reached(replay))}</b> <span class="muted">of about ${HumanFormat.count(replay.total(), "record")} read</span></p>
        @template.Bar(BarSegment.of(replay))
        <p class="muted">There is no account until it has finished.</p>
      </div>
    @endif
    <dl class="facts">
      <dt>Consumer</dt><dd>${replay.consumer()}</dd>
      <dt>Range</dt><dd>${ReplayWords.range(account)}</dd>
      <dt>Repair</dt><dd>${account.repairs() ? "The missing are stored as dead letters" : "None"}</dd>
      @template.ReplayOrder(replay)
    </dl>
  </section>
  @if(missing != null)
    <section class="card">
      <header><h2>Missing records</h2></header>
      @if(missing.items().isEmpty())
        <div class="body muted">They are no longer on record. The list is kept for one retention.</div>
      @else
        <ul class="body">
          @for(Origin origin : missing.items())
            <li>@if(account.repairs())<a href="${Selection.ALL.with("q", origin.toString()).at("/find")}"><code>${origin.toString()}</code></a>@else<code>${origin.toString()}</code>@endif</li>
          @endfor
        </ul>
        @template.Pager(Selection.ALL, ReplayPages.address(replay), paging, missing.next())
      @endif
    </section>
  @endif
`)
