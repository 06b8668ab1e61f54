package dev.backstop.cli.console;

import dev.backstop.cli.MissingIds;
import dev.backstop.triage.ChangePreview;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Triage;
import io.javalin.http.Context;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The forms that change verdicts or discard, and the audit trail that records them. */
final class ChangePages {

  private final Triage triage;
  private final ChangeRequests changes;
  private final PageRenderer pages;

  ChangePages(Triage triage, ChangeRequests changes, PageRenderer pages) {
    this.triage = triage;
    this.changes = changes;
    this.pages = pages;
  }

  void ask(Context request, BulkChange change) {
    Selection selection = Selection.of(request);
    Risk risk = risk(request, change);
    ChangePreview preview = triage.preview(change.action, selection.filter(), risk);
    Map<String, Object> values =
        new HashMap<>(Map.of("change", change, "selection", selection, "preview", preview));
    values.put("missing", MissingIds.explain(triage, selection.filter(), change.action));
    if (risk != null) {
      values.put("risk", risk);
    }
    pages.render(request, "Change", values);
  }

  void apply(Context request, BulkChange change) {
    Selection selection = Selection.of(request);
    Filter filter = selection.asCounted(request).filter();
    long changed =
        change.apply(
            changes.operator(request), filter, risk(request, change), changes.reason(request));
    changes.done(
        request,
        Notice.of(changed, RequestValues.shownCount(request), change.notice(changed)),
        change == BulkChange.DISCARD ? "/dead-letters" : selection.home());
  }

  void resolve(Context request) {
    long id = RequestValues.id(request);
    String step = RequestValues.required(request.queryParam("step"), "name the step to resolve");
    Operator operator = changes.operator(request);
    String reason = changes.reason(request);
    switch (String.valueOf(request.formParam("outcome"))) {
      case "happened" ->
          operator.resolveHappened(
              id, step, RequestValues.optional(request.formParam("result")), reason);
      case "not-happened" -> operator.resolveNotHappened(id, step, reason);
      default -> throw ErrorPageException.invalid("say whether the step happened");
    }
    changes.done(request, Notice.of("Resolved the step " + step + "."), "/dead-letters/" + id);
  }

  void audit(Context request) {
    String consumer = RequestValues.optional(request.queryParam("consumer"));
    Paging paging = Paging.of(request, "before");
    pages.render(
        request,
        "Audit",
        Map.of(
            "selection",
            Selection.ALL.with("consumer", consumer),
            "paging",
            paging,
            "page",
            triage.audit(consumer, paging.cursor(), Paging.SIZE)));
  }

  private static @Nullable Risk risk(Context request, BulkChange change) {
    if (change != BulkChange.APPROVE) {
      return null;
    }
    Risk risk =
        RequestValues.parse(
            RequestValues.required(request.queryParam("accept"), "name the risk to accept"),
            Risk::ofLabel);
    if (risk == Risk.IN_DOUBT) {
      throw ErrorPageException.invalid(
          "a step in doubt cannot be approved; resolve it on its dead letter's page");
    }
    return risk;
  }
}
