package dev.backstop.cli;

import dev.backstop.cli.text.JsonObject;
import dev.backstop.triage.Found;
import dev.backstop.triage.ParkedCause;
import dev.backstop.triage.ParkedDetails;
import dev.backstop.triage.ParkedMessage;

/** The JSON of parked messages. Scripts rely on these names: add fields, but never rename one. */
final class ParkedJson {
  private ParkedJson() {}

  static JsonObject message(ParkedMessage message) {
    ParkedMessage.LastFailure failure = message.failure();
    return new JsonObject()
        .put("id", message.id())
        .put("consumer", message.consumer())
        .put("state", "parked")
        .put("waitsFor", message.waitsFor().label())
        .put("why", message.why())
        .put("nextTryAt", message.nextTryAt())
        .put("behind", message.behind().isPresent() ? message.behind().getAsLong() : null)
        .put("heldBehind", message.heldBehind())
        .put("cause", failure == null ? null : failure.cause())
        .put("kind", failure == null ? null : failure.kind().label())
        .put("summary", failure == null ? null : failure.summary())
        .put("reason", failure == null ? null : failure.reason())
        .put("attempts", message.attempts())
        .put("parkedAt", message.parkedAt())
        .put("origin", message.origin().toString())
        .putBytes("key", message.key());
  }

  static JsonObject details(ParkedDetails details, boolean sensitive) {
    JsonObject json =
        message(details.message())
            .put("timestamp", details.timestamp())
            .put(
                "headers",
                details.headers().stream().map(each -> JsonViews.header(each, sensitive)).toList())
            .put("history", details.history().stream().map(JsonViews::attempt).toList())
            .put(
                "steps",
                details.steps().stream().map(each -> JsonViews.step(each, sensitive)).toList());
    return sensitive ? JsonViews.withPayload(json, details.payload()) : json;
  }

  static JsonObject cause(ParkedCause cause) {
    return new JsonObject()
        .put("cause", cause.id())
        .put("consumer", cause.consumer())
        .put("kind", cause.kind().label())
        .put("summary", cause.summary())
        .put("count", cause.count())
        .put("heldBehind", cause.heldBehind())
        .put("firstParked", cause.firstParked())
        .put("nextTryAt", cause.nextTryAt())
        .put("exampleId", cause.exampleId())
        .put("exampleReason", cause.exampleReason());
  }

  static JsonObject found(Found found) {
    return new JsonObject()
        .put("consumer", found.consumer())
        .put("state", found.state().label())
        .put("explanation", found.explanation())
        .put("settledAt", found.settledAt())
        .put("parked", found.parked().stream().map(ParkedJson::message).toList())
        .put("deadLetters", found.deadLetters().stream().map(JsonViews::deadLetter).toList())
        .put("more", found.more());
  }
}
