package dev.backstop.cli.console;

import dev.backstop.cli.FixAdvice;
import dev.backstop.cli.MissingIds;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Rehearsal;
import dev.backstop.triage.Tally;
import dev.backstop.triage.Triage;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Map;

/** The form that starts a rehearsal of a selection. */
final class RehearsePages {
  private final Triage triage;
  private final ChangeRequests changes;
  private final PageRenderer pages;

  RehearsePages(Triage triage, ChangeRequests changes, PageRenderer pages) {
    this.triage = triage;
    this.changes = changes;
    this.pages = pages;
  }

  void ask(Context request) {
    Selection selection = Selection.of(request);
    Tally tally = triage.tally(selection.filter());
    List<String> consumers = tally.consumers();
    pages.render(
        request,
        "Rehearse",
        Map.of(
            "selection",
            selection,
            "tally",
            tally,
            "missing",
            MissingIds.explain(triage, selection.filter()),
            "possible",
            consumers.size() == 1 && FixAdvice.canRehearse(triage, consumers.get(0))));
  }

  void start(Context request) {
    Filter filter = Selection.of(request).filter();
    long limit = PaceFields.read(request).limit().orElse(Long.MAX_VALUE);
    Rehearsal rehearsal =
        changes
            .operator(request)
            .rehearse(filter, limit, changes.reason(request))
            .orElseThrow(
                () ->
                    new ErrorPageException(
                        HttpStatus.CONFLICT,
                        "Refused",
                        "Nothing was changed: no dead letter matches."));
    changes.done(request, Notice.NONE, ReplayPages.address(rehearsal.progress()));
  }
}
