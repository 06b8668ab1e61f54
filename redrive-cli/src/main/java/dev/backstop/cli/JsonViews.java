package dev.backstop.cli;

import dev.backstop.Header;
import dev.backstop.cli.text.JsonObject;
import dev.backstop.triage.AuditEntry;
import dev.backstop.triage.Cause;
import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Depth;
import dev.backstop.triage.Details;
import dev.backstop.triage.Payload;
import dev.backstop.triage.Plan;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Risk;
import dev.backstop.triage.SetAside;
import dev.backstop.triage.VerdictCounts;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The JSON of the commands. Scripts rely on these names: add fields, but never rename one. */
final class JsonViews {
  private JsonViews() {}

  static JsonObject status(ConsumerStatus status) {
    JsonObject json =
        new JsonObject()
            .put("consumer", status.consumer())
            .put("instances", status.instances().stream().map(JsonViews::instance).toList())
            .put("pausedBecause", status.pausedBecause())
            .put("intakePausedBecause", status.intakePausedBecause())
            .put("parked", status.parked())
            .put("heldKeys", status.heldKeys())
            .put("oldestParkedSeconds", status.oldestParked().toSeconds());
    return withDepth(json, status.deadLetters(), status.oldestDeadLetter())
        .put("outboxPending", status.outboxPending())
        .put("outboxLagSeconds", status.outboxLag().toSeconds())
        .put("outboxSetAside", status.outboxSetAside())
        .put("unreadSources", status.unreadSources().stream().map(JsonViews::unread).toList())
        .put("timers", status.timerCount())
        .put("isOutbox", status.isOutbox());
  }

  static JsonObject timers(String consumer, ConsumerStatus.Timers timers) {
    return new JsonObject()
        .put("consumer", consumer)
        .put("destination", timers.destination())
        .put("timers", timers.count())
        .put("nextDueAt", timers.nextDueAt())
        .put("lastDueAt", timers.lastDueAt());
  }

  private static JsonObject unread(ConsumerStatus.UnreadSource unread) {
    return new JsonObject()
        .put("source", unread.source())
        .put("parked", unread.parked())
        .put("deadLetters", unread.deadLetters());
  }

  private static JsonObject instance(ConsumerStatus.Instance instance) {
    return new JsonObject()
        .put("name", instance.name())
        .put("startedAt", instance.startedAt())
        .put("seenAt", instance.seenAt())
        .put("pausedBecause", instance.pausedBecause())
        .put("version", instance.version())
        .put("slowedBecause", instance.slowedBecause())
        .put("needsUpgrade", instance.needsUpgrade());
  }

  static JsonObject depth(Depth depth) {
    return withDepth(
        new JsonObject().put("consumer", depth.consumer()), depth.verdicts(), depth.oldest());
  }

  private static JsonObject withDepth(JsonObject json, VerdictCounts counts, Duration oldest) {
    return withVerdicts(json.put("deadLetters", counts.total()), counts)
        .put("oldestDeadLetterSeconds", oldest.toSeconds());
  }

  private static JsonObject withVerdicts(JsonObject json, VerdictCounts counts) {
    return json.put("safe", counts.safe())
        .put("needsFix", counts.needsFix())
        .put("unsafe", counts.unsafe());
  }

  static JsonObject cause(Cause cause) {
    JsonObject risks = new JsonObject();
    new TreeMap<>(cause.risks()).forEach((risk, count) -> risks.put(risk.label(), count));
    JsonObject json =
        new JsonObject()
            .put("cause", cause.id())
            .put("consumer", cause.consumer())
            .put("kind", cause.kind().label())
            .put("summary", cause.summary())
            .put("count", cause.count());
    return withVerdicts(json, cause.verdicts())
        .put("capped", cause.capped())
        .put("risks", risks)
        .put("firstSeen", cause.firstSeen())
        .put("lastSeen", cause.lastSeen())
        .put("exampleId", cause.exampleId())
        .put("exampleReason", cause.exampleReason());
  }

  static JsonObject deadLetter(DeadLetter letter) {
    return new JsonObject()
        .put("id", letter.id())
        .put("consumer", letter.consumer())
        .put("cause", letter.cause())
        .put("kind", letter.kind().label())
        .put("verdict", letter.verdict().label())
        .put("risks", labels(letter.risks()))
        .put("summary", letter.summary())
        .put("reason", letter.reason())
        .put("attempts", letter.attempts())
        .put("redrives", letter.redrives())
        .put("failedAt", letter.failedAt())
        .put("origin", letter.origin().toString())
        .putBytes("key", letter.key())
        .put("edited", letter.edited())
        .put("capped", letter.capped());
  }

  /** Header values and step results are as sensitive as the payload, and come only with it. */
  static JsonObject details(Details details, @Nullable Payload payload) {
    boolean sensitive = payload != null;
    JsonObject json =
        deadLetter(details.deadLetter())
            .put("obstacles", details.obstacles().stream().map(JsonViews::obstacle).toList())
            .put("acceptedRisks", labels(details.acceptedRisks()))
            .put("timestamp", details.timestamp())
            .put("storedAt", details.storedAt())
            .put(
                "payloadSize",
                details.payloadSize().isPresent() ? details.payloadSize().getAsInt() : null)
            .put(
                "headers",
                details.headers().stream().map(header -> header(header, sensitive)).toList())
            .put("history", details.history().stream().map(JsonViews::attempt).toList())
            .put("steps", details.steps().stream().map(step -> step(step, sensitive)).toList())
            .put("stackTrace", details.stackTrace());
    return payload == null ? json : withPayload(json, payload);
  }

  static JsonObject withPayload(JsonObject json, Payload payload) {
    return json.putBytes("payload", payload.original())
        .putBytes("editedPayload", payload.edited())
        .put("readableView", payload.readableView())
        .put("schemaId", payload.schemaId().isPresent() ? payload.schemaId().getAsLong() : null);
  }

  private static JsonObject obstacle(Details.Obstacle obstacle) {
    Risk risk = obstacle.risk();
    return new JsonObject()
        .put("reason", obstacle.reason())
        .put("remedy", obstacle.remedy())
        .put("action", obstacle.action().label())
        .put("risk", risk == null ? null : risk.label());
  }

  static JsonObject header(Header header, boolean withValue) {
    JsonObject json = new JsonObject().put("name", header.name());
    return withValue ? json.putBytes("value", header.value()) : json;
  }

  static JsonObject attempt(Details.Attempt attempt) {
    return new JsonObject()
        .put("attempt", attempt.attempt())
        .put("failedAt", attempt.failedAt())
        .put("kind", attempt.kind().label())
        .put("reason", attempt.reason())
        .put("instance", attempt.instance())
        .put("version", attempt.version());
  }

  static JsonObject step(Details.Step step, boolean withResult) {
    JsonObject json =
        new JsonObject()
            .put("step", step.name())
            .put("state", state(step))
            .put("instance", step.instance())
            .put("startedAt", step.startedAt())
            .put("deadline", step.deadline());
    return withResult ? json.put("resultJson", step.resultJson()) : json;
  }

  static String state(Details.Step step) {
    return step.inDoubt() ? "in-doubt" : "happened";
  }

  static JsonObject plan(Plan plan, @Nullable Redrive redrive) {
    return new JsonObject()
        .put("consumer", plan.consumer())
        .put("selected", plan.selected())
        .put("left", plan.skippedTotal())
        .put("leftBecause", plan.skipped().stream().map(JsonViews::skip).toList())
        .put("liveInstances", plan.liveInstances())
        .put("run", redrive == null ? null : redrive(redrive));
  }

  private static JsonObject skip(Plan.Skip skip) {
    return new JsonObject()
        .put("label", skip.label())
        .put("count", skip.count())
        .put("reason", skip.reason())
        .put("remedy", skip.remedy());
  }

  static JsonObject redrive(Redrive redrive) {
    OptionalDouble rate = redrive.options().rate();
    return new JsonObject()
        .put("id", redrive.id())
        .put("consumer", redrive.consumer())
        .put("state", redrive.state().label())
        .put("total", redrive.total())
        .put("processed", redrive.processed())
        .put("failed", redrive.failed())
        .put("skipped", redrive.skipped())
        .put("inFlight", redrive.inFlight())
        .put("pending", redrive.pending())
        .put("operator", redrive.operator())
        .put("reason", redrive.reason())
        .put("filter", redrive.filter())
        .put("canary", redrive.options().canary())
        .put("ratePerSecond", rate.isPresent() ? rate.getAsDouble() : null)
        .put("startedAt", redrive.startedAt())
        .put("endedAt", redrive.endedAt())
        .put("stoppedBecause", redrive.stoppedBecause())
        .put("liveInstances", redrive.liveInstances())
        .put("pausedBecause", redrive.pausedBecause())
        .put("kind", redrive.kind().label())
        .put("version", redrive.version());
  }

  static JsonObject audit(AuditEntry entry) {
    return new JsonObject()
        .put("id", entry.id())
        .put("at", entry.at())
        .put("operator", entry.operator())
        .put("databaseUser", entry.databaseUser())
        .put("action", entry.action().label())
        .put("consumer", entry.consumer())
        .put("detail", entry.detail())
        .put("count", entry.count())
        .put("reason", entry.reason());
  }

  static JsonObject setAside(SetAside message) {
    return new JsonObject()
        .put("id", message.id())
        .put("consumer", message.consumer())
        .put("destination", message.destination())
        .putBytes("key", message.key())
        .put("size", message.size())
        .put("setAsideAt", message.setAsideAt())
        .put("reason", message.reason());
  }

  static List<String> labels(List<Risk> risks) {
    return risks.stream().map(Risk::label).toList();
  }
}
