package dev.backstop.cli;

import static java.util.Objects.requireNonNull;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Screen;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Table;
import dev.backstop.triage.ParkedCause;
import dev.backstop.triage.ParkedMessage;
import dev.backstop.triage.Payload;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Parked messages as a person reads them. */
final class ParkedText {
  private ParkedText() {}

  static Table<ParkedMessage> table(List<ParkedMessage> messages) {
    return new Table<>(messages)
        .right("ID", message -> Long.toString(message.id()))
        .prose("CONSUMER", ParkedMessage::consumer)
        .optional(2)
        .text("CAUSE", message -> ofFailure(message, ParkedMessage.LastFailure::cause))
        .optional(3)
        .right("PARKED", message -> HumanFormat.ago(message.parkedAt()))
        .number("TRIES", ParkedMessage::attempts)
        .optional(4)
        .text("NEXT TRY", ParkedText::nextTry)
        .right("HOLDS", ParkedText::held)
        .prose("KEY", message -> ListCommand.key(message.key()))
        .optional(1)
        .prose("REASON", message -> ofFailure(message, ParkedMessage.LastFailure::reason));
  }

  static void printFacts(Screen screen, ParkedMessage message) {
    screen.say(Style.STRONG, "Parked message " + message.id() + " of " + message.consumer());
    screen.field("Why", message.why());
    Instant next = message.nextTryAt();
    if (next != null) {
      screen.field("Next try", timeAndWhen(next));
    }
    if (message.heldBehind() > 0) {
      screen.field("Holds", held(message) + " behind it in its key");
    }
    ParkedMessage.LastFailure failure = message.failure();
    if (failure != null) {
      screen.field("Cause", failure.cause());
      screen.field("Failure", CausesCommand.failure(failure.kind(), failure.summary()));
      screen.field("Reason", failure.reason());
    }
    screen.field("Parked", HumanFormat.timeAndAgo(message.parkedAt()));
    screen.field(
        "Tried",
        failure == null ? "not yet" : HumanFormat.count(message.attempts(), "attempt") + " spent");
  }

  static void printCause(Screen screen, ParkedCause cause) {
    screen.blank();
    screen.say(
        Style.STRONG,
        "Cause %s: %s of %s".formatted(cause.id(), count(cause.count()), cause.consumer()));
    screen.field("Failure", CausesCommand.failure(cause.kind(), cause.summary()));
    screen.shortField("Example", "id " + cause.exampleId() + ": " + cause.exampleReason());
    screen.field("Since", HumanFormat.timeAndAgo(cause.firstParked()));
    screen.field("Next try", timeAndWhen(cause.nextTryAt()));
    screen.field("Holds", HumanFormat.count(cause.heldBehind(), "later message"));
  }

  static String count(long messages) {
    return HumanFormat.count(messages, "parked message");
  }

  private static String nextTry(ParkedMessage message) {
    return switch (message.waitsFor()) {
      case EARLIER_MESSAGE -> "after " + message.behind().orElseThrow();
      case DEAD_LETTER -> "after dead " + message.behind().orElseThrow();
      case RESULT -> "running";
      case REDRIVE -> "after a redrive";
      case RESUME -> "paused";
      case INSTANCE -> "no instance";
      case RETRY, DEFERRAL -> when(requireNonNull(message.nextTryAt()));
      case TURN -> "due";
    };
  }

  private static String timeAndWhen(Instant time) {
    return HumanFormat.time(time) + " (" + when(time) + ")";
  }

  private static String when(Instant time) {
    Duration left = Duration.between(Instant.now(), time);
    return left.isNegative() ? "due" : "in " + HumanFormat.duration(left);
  }

  private static String held(ParkedMessage message) {
    return HumanFormat.number(message.heldBehind())
        + (message.heldBehind() == ParkedMessage.MAX_HELD ? "+" : "");
  }

  private static String ofFailure(
      ParkedMessage message, Function<ParkedMessage.LastFailure, String> part) {
    return Optional.ofNullable(message.failure()).map(part).orElse("-");
  }

  /** Refuses to go on with a payload that cannot be decrypted. */
  static void requireShown(long id, Payload payload) {
    if (payload.withheld() != null) {
      throw CommandErrors.refused(
          "The payload of message %d cannot be shown %s. Give the keyset that its consumer uses."
              .formatted(id, payload.withheld()));
    }
  }
}
