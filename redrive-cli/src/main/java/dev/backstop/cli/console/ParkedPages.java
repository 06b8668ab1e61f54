package dev.backstop.cli.console;

import dev.backstop.triage.Filter;
import dev.backstop.triage.ParkedCause;
import dev.backstop.triage.ParkedDetails;
import dev.backstop.triage.ParkedTally;
import dev.backstop.triage.Triage;
import io.javalin.http.Context;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The messages that wait to run: their causes, their list, and the page of one. */
final class ParkedPages {
  /** What the page of causes keeps of a tally, whose filter holds every id. */
  record Causes(long total, long untried, List<ParkedCause> causes) {}

  private final Triage triage;
  private final CountCache counts;
  private final Viewings viewings;
  private final PageRenderer pages;

  ParkedPages(Triage triage, CountCache counts, Viewings viewings, PageRenderer pages) {
    this.triage = triage;
    this.counts = counts;
    this.viewings = viewings;
    this.pages = pages;
  }

  void causes(Context request) {
    Selection selection = Selection.of(request);
    Map<String, Object> values = new HashMap<>(Map.of("selection", selection));
    FilterErrors.keepOnPage(
        request,
        values,
        () -> {
          Filter filter = selection.filter();
          values.put("counted", counts.get(List.of("parked", selection), () -> count(filter)));
        });
    pages.render(request, "ParkedCauses", values);
  }

  void list(Context request) {
    Selection selection = Selection.of(request);
    Paging paging = Paging.of(request, "after");
    Map<String, Object> values = new HashMap<>(Map.of("selection", selection, "paging", paging));
    FilterErrors.keepOnPage(
        request,
        values,
        () ->
            values.put(
                "page", triage.listParked(selection.filter(), paging.cursor(), Paging.SIZE)));
    pages.render(request, "ParkedList", values);
  }

  void show(Context request, boolean withPayload) {
    long id = RequestValues.id(request);
    ParkedDetails details = triage.showParked(id).orElse(null);
    if (details == null) {
      pages.redirect(request, "/dead-letters/" + id);
      return;
    }
    if (withPayload && details.payload().withheld() == null) {
      viewings.record(request, List.of(id), "shown in the console");
    }
    pages.render(
        request,
        "Parked",
        Map.of("details", details, "withPayload", withPayload, "audit", triage.auditOf(id)));
  }

  private Causes count(Filter filter) {
    ParkedTally tally = triage.tallyParked(filter);
    return new Causes(tally.total(), tally.untried(), tally.causes());
  }
}
