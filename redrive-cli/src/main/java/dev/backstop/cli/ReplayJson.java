package dev.backstop.cli;

import dev.backstop.Origin;
import dev.backstop.cli.text.JsonObject;
import dev.backstop.cli.text.ReplayWords;
import dev.backstop.triage.Reconciliation;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Rehearsal;
import dev.backstop.triage.ReprocessPlan;
import dev.backstop.triage.ReprocessRequest;
import dev.backstop.triage.Standing;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON of rehearsals, reconciliations and plans to reprocess. Never rename a field. */
final class ReplayJson {
  private ReplayJson() {}

  static JsonObject rehearsal(Rehearsal rehearsal) {
    return JsonViews.redrive(rehearsal.progress())
        .put("passed", rehearsal.passed())
        .put("inconclusive", rehearsal.inconclusive())
        .put("fixed", rehearsal.fixed())
        .put("failures", rehearsal.failures().stream().map(ReplayJson::group).toList())
        .put("inconclusives", rehearsal.inconclusives().stream().map(ReplayJson::group).toList())
        .put("writes", rehearsal.writes().stream().map(ReplayJson::writes).toList())
        .put(
            "published",
            new TreeMap<>(rehearsal.published())
                .entrySet().stream().map(ReplayJson::published).toList());
  }

  private static JsonObject group(Rehearsal.Group group) {
    return new JsonObject()
        .put("cause", group.cause())
        .put("summary", group.summary())
        .put("count", group.count())
        .put("exampleId", group.exampleId());
  }

  private static JsonObject writes(Rehearsal.TableWrites table) {
    return new JsonObject()
        .put("table", table.table())
        .put("inserted", table.inserted())
        .put("updated", table.updated())
        .put("deleted", table.deleted());
  }

  private static JsonObject published(Map.Entry<String, Long> messages) {
    return new JsonObject().put("destination", messages.getKey()).put("count", messages.getValue());
  }

  /** Until it has ended, its counts are null, so that no script takes a zero for an answer. */
  static JsonObject reconciliation(Reconciliation account, Supplier<Stream<Origin>> missing) {
    Redrive progress = account.progress();
    boolean ended = progress.state().ended();
    JsonObject json =
        new JsonObject()
            .put("id", progress.id())
            .put("kind", progress.kind().label())
            .put("consumer", progress.consumer())
            .put("state", progress.state().label())
            .put("since", account.since())
            .put("until", account.until())
            .put("read", ReplayWords.reached(progress));
    for (Standing standing : Standing.values()) {
      json.put(standing.label(), ended ? account.count(standing) : null);
    }
    return json.put("repair", account.repairs())
        .put("repaired", ended ? account.repaired() : null)
        .put("cautions", account.cautions())
        .put("operator", progress.operator())
        .put("reason", progress.reason())
        .put("startedAt", progress.startedAt())
        .put("endedAt", progress.endedAt())
        .put("stoppedBecause", progress.stoppedBecause())
        .put("liveInstances", progress.liveInstances())
        .put("missingOrigins", ended ? missing.get().map(Origin::toString).iterator() : null);
  }

  static JsonObject plan(ReprocessRequest request, ReprocessPlan plan, @Nullable Redrive run) {
    return new JsonObject()
        .put("consumer", request.consumer())
        .put("since", request.since())
        .putBytes("key", request.key())
        .put("publish", request.publishes())
        .put("records", plan.records())
        .put("version", plan.version())
        .put("cautions", plan.cautions())
        .put("run", run == null ? null : JsonViews.redrive(run));
  }
}
