@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.cli.text.ReplayWords
@import dev.backstop.triage.*
@param PageContext frame
@param Rehearsal rehearsal
@param Paging paging
@param Page<Unprocessed> unprocessed = null
!{Redrive replay = rehearsal.progress();}
!{Selection these = Selection.ALL.with("consumer", replay.consumer()).with("cause", ReplayWords.filterValue(replay, "cause").orElse(null));}
@template.Replay(frame = frame, replay = replay, content = @`
  @if(ReplayWords.endedEarly(replay))
    @template.EndedEarly(replay, "The report covers only those that had their turn.")
  @endif
  @if(replay.state().ended())
    <p class="note ${rehearsal.passed() == replay.total() ? "success" : "warning"}">
      <b>${ReplayWords.result(replay)}.</b> Their writes were rolled back.
      @if(rehearsal.fixed() > 0)${ReplayWords.fixed(rehearsal.fixed())}@endif
      @if(rehearsal.passed() > 0)${ReplayWords.PASS_CLEARS_NO_RISK}@endif
    </p>
    @if(rehearsal.passed() > 0 && ReplayWords.isAutomatic(replay))
      <div class="actions"><a class="button" href="/redrives">See the automatic redrive</a></div>
    @elseif(rehearsal.passed() > 0 && frame.isOperator())
      <div class="actions"><a class="button primary" href="${these.at("/redrive")}">Plan a redrive</a></div>
    @endif
  @endif
  <section class="card">
    @template.ReplayProgress(replay)
    <dl class="facts">
      <dt>Consumer</dt><dd>${replay.consumer()}</dd>
      <dt>Version</dt><dd>${ReplayWords.version(replay.version())}</dd>
      <dt>Filter</dt><dd><code>${replay.filter()}</code></dd>
      @template.ReplayOrder(replay)
    </dl>
  </section>
  @if(rehearsal.passed() > 0)
    <section class="card">
      <header><h2>What those that passed would do</h2></header>
      <dl class="facts">
        <dt>Write</dt>
        <dd>@for(Rehearsal.TableWrites table : rehearsal.writes())<p><code>${table.table()}</code>: ${ReplayWords.writes(table)}</p>@else No rows @endfor</dd>
        <dt>Publish</dt>
        <dd>@for(var messages : new java.util.TreeMap<>(rehearsal.published()).entrySet())<p><code>${messages.getKey()}</code>: ${HumanFormat.count(messages.getValue(), "message")}</p>@else Nothing @endfor</dd>
      </dl>
    </section>
  @endif
  @template.RehearsalGroups("Why they would fail", "failed", rehearsal.failures())
  @template.RehearsalGroups("Why there is no answer", "inconclusive", rehearsal.inconclusives())
  @if(unprocessed != null)
    @template.Unprocessed(frame, replay, unprocessed, paging)
  @endif
`)
