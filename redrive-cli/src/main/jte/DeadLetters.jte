@import dev.backstop.triage.*
@param PageContext frame
@param Selection selection
@param Paging paging
@param Page<DeadLetter> page = null
@param java.util.List<String> missing = java.util.List.of()
@param String error = null
@template.Layout(frame = frame, title = "Dead letters", section = "dead-letters", content = @`
  <header class="title">
    <div>
      <h1>Dead letters</h1>
      <p class="muted">In the order they were stored. An action covers all that match the filter.</p>
    </div>
    @if(page != null && !page.items().isEmpty() && frame.isOperator())
      <div class="actions">
        <a class="button primary" href="${selection.at("/redrive")}">Plan a redrive</a>
        @if(!frame.readOnly())
          <a class="button" href="${selection.at("/rehearse")}">Rehearse</a>
          <a class="button" href="${selection.at(BulkChange.MARK_FIXED.path())}">Mark fixed</a>
          <a class="button" href="${selection.at("/patch")}">Patch</a>
          <a class="button quiet-danger" href="${selection.at(BulkChange.DISCARD.path())}">Discard</a>
        @endif
      </div>
    @endif
  </header>
  @template.FilterForm(frame, selection, "/dead-letters", error)
  @template.Missing(missing)
  @if(page != null && page.items().isEmpty() && paging.first())
    @template.NoMatch(selection, "/dead-letters")
  @elseif(page != null)
    <section class="card">
      @template.DeadLetterTable(frame, page.items())
      @template.Pager(selection, "/dead-letters", paging, page.next())
    </section>
  @endif
`)
