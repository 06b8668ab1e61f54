package dev.backstop.cli.console;

import dev.backstop.cli.OptionValues;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.Filter;
import dev.backstop.triage.ReconcileRequest;
import dev.backstop.triage.Reconciliation;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.ReprocessPlan;
import dev.backstop.triage.ReprocessRequest;
import dev.backstop.triage.Triage;
import io.javalin.http.Context;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The forms that order a range of Kafka records to be read again: to reconcile, or to reprocess.
 */
final class RangePages {
  private final Triage triage;
  private final CountCache counts;
  private final ChangeRequests changes;
  private final PageRenderer pages;

  RangePages(Triage triage, CountCache counts, ChangeRequests changes, PageRenderer pages) {
    this.triage = triage;
    this.counts = counts;
    this.changes = changes;
    this.pages = pages;
  }

  void askToReconcile(Context request) {
    ask(request, Redrive.Kind.RECONCILIATION, "Reconcile");
  }

  void askToReprocess(Context request) {
    ask(request, Redrive.Kind.REPROCESS, "PlanReprocess");
  }

  /** The address may fill the form in. */
  private void ask(Context request, Redrive.Kind kind, String template) {
    List<String> consumers =
        counts.get("status", triage::status).value().stream()
            .filter(status -> !status.isOutbox())
            .map(ConsumerStatus::consumer)
            .filter(consumer -> triage.possibleReplays(consumer).contains(kind))
            .toList();
    pages.render(
        request,
        template,
        Map.of(
            "consumers",
            consumers,
            "given",
            Selection.of(request),
            "repair",
            request.queryParam("repair") != null));
  }

  void reconcile(Context request) {
    String until = RequestValues.optional(request.formParam("until"));
    ReconcileRequest range =
        new ReconcileRequest(
            consumer(request),
            since(request),
            until == null ? null : OptionValues.recordTime("until", until),
            request.formParam("repair") != null);
    OptionValues.requireInOrder(
        Filter.all().since(range.since()).until(range.until()),
        "since " + request.formParam("since"),
        "until " + until);
    Reconciliation started = changes.operator(request).reconcile(range, changes.reason(request));
    changes.done(request, Notice.NONE, ReplayPages.address(started.progress()));
  }

  void planReprocess(Context request) {
    // Spaces may be part of a key.
    String key = Objects.toString(request.formParam("key"), "");
    ReprocessRequest range =
        new ReprocessRequest(
            consumer(request),
            since(request),
            key.isEmpty() ? null : Text.keyBytes(key),
            request.formParam("publish") != null);
    ReprocessPlan plan = changes.operator(request).planReprocess(range, PaceFields.read(request));
    // Only the plan's maker is given the cautions, so they travel to its page as a notice.
    changes.done(
        request, new Notice(String.join(" ", plan.cautions()), false), "/replays/" + plan.id());
  }

  private static String consumer(Context request) {
    return RequestValues.required(request.formParam("consumer"), "choose the consumer");
  }

  private static Instant since(Context request) {
    return OptionValues.recordTime(
        "since", RequestValues.required(request.formParam("since"), "say since when to read"));
  }
}
