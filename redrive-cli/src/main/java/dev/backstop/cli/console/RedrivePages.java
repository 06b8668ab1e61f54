package dev.backstop.cli.console;

import dev.backstop.cli.FixAdvice;
import dev.backstop.cli.MissingIds;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Plan;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Triage;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Map;

/** Plans redrives, and lists them. {@link ReplayPages} takes a plan from there. */
final class RedrivePages {

  private final Triage triage;
  private final ChangeRequests changes;
  private final PageRenderer pages;

  RedrivePages(Triage triage, ChangeRequests changes, PageRenderer pages) {
    this.triage = triage;
    this.changes = changes;
    this.pages = pages;
  }

  void dryRun(Context request) {
    Selection selection = Selection.of(request);
    Filter filter = selection.filter();
    // A consumer, and a cause, imply one consumer; for the rest it takes a count to know.
    if (filter.consumer().isEmpty() && filter.cause().isEmpty()) {
      List<String> consumers = triage.tally(filter).consumers();
      if (consumers.size() > 1) {
        pages.render(
            request, "ChooseConsumer", Map.of("selection", selection, "consumers", consumers));
        return;
      }
    }
    showPlan(request, selection, triage.dryRun(filter, RedriveOptions.defaults()));
  }

  void plan(Context request) {
    Selection selection = Selection.of(request);
    Plan plan = changes.operator(request).plan(selection.filter(), PaceFields.read(request));
    if (plan.id().isEmpty()) {
      showPlan(request.status(HttpStatus.CONFLICT), selection, plan);
    } else {
      pages.redirect(request, "/redrives/" + plan.id().getAsLong());
    }
  }

  void list(Context request) {
    pages.render(
        request, "Redrives", Map.of("redrives", triage.redrives(null, ReplayPages.LISTED)));
  }

  private void showPlan(Context request, Selection selection, Plan plan) {
    pages.render(
        request,
        "Plan",
        Map.of(
            "selection",
            selection,
            "plan",
            plan,
            "canRehearse",
            FixAdvice.canRehearse(triage, plan.consumer()),
            "missing",
            MissingIds.explain(triage, selection.filter())));
  }
}
