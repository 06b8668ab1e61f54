@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.cli.text.ReplayWords
@import dev.backstop.triage.*
@param PageContext frame
@param Redrive replay
@param Page<Unprocessed> page
@param Paging paging
!{boolean records = replay.kind() == Redrive.Kind.REPROCESS;}
<section class="card">
  <header><h2>${replay.kind() == Redrive.Kind.REHEARSAL ? "Each that did not pass" : "Failed and skipped"}</h2></header>
  @if(page.items().isEmpty())
    <div class="body muted">They are no longer on record. The list is kept for one retention.</div>
  @else
    <table class="rows">
      <thead><tr><th>${records ? "Origin" : "Id"}</th><th>Result</th><th>Reason</th></tr></thead>
      <tbody>
      @for(Unprocessed message : page.items())
        <tr>
          @if(records)
            <td class="origin"><code>${String.valueOf(message.origin())}</code></td>
          @else
            <td data-label="Id"><a href="/dead-letters/${message.id()}">${message.id()}</a></td>
          @endif
          <td class="lead">@template.Badge(ReplayWords.result(replay.kind(), message))</td>
          <td class="main">${PageFormat.brief(message.result() == Unprocessed.Result.SKIPPED ? message.reason() : frame.reasonOr(message.reason(), records ? "It failed" : "It failed again"))}</td>
        </tr>
      @endfor
      </tbody>
    </table>
    @template.Pager(Selection.ALL, ReplayPages.address(replay), paging, page.next())
  @endif
</section>
