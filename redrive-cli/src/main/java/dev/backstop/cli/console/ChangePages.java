package dev.backstop.cli.console;

import dev.backstop.cli.text.HumanFormat;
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
        change.notice(changed) + leftAlone(request, changed),
        change == BulkChange.DISCARD ? "/dead-letters" : selection.home());
  }

  private static String leftAlone(Context request, long changed) {
    String count = request.formParam("count");
    long left = count == null || !count.matches("\\d{1,18}") ? 0 : Long.parseLong(count) - changed;
    return left > 0 ? " " + HumanFormat.leftAlone(left) : "";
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
    changes.done(request, "Resolved the step " + step + ".", "/dead-letters/" + id);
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
