package dev.backstop.benchmarks.chaos;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Ordering;
import dev.backstop.WhenOvertaken;
import java.time.Duration;
import java.util.List;

/** A version of the application. All have one consumer name and the same idempotency keys. */
enum Release {
  /** What the regular members run. It knows no refunds, and would book one as a payment. */
  OLD,
  /** The same with a batch handler. */
  BATCHING,
  /** The same with several messages in a transaction. */
  SHARING,
  /** Also reads refunds, and has a conflict digest. So do the four below. */
  NEW,
  /** Has the old settings, like {@link #NEW}, and stays during the faults until replays finish. */
  FIXED,
  DISCARDING,
  REPLAYING,
  BLOCKING,
  /** Like {@link #DISCARDING}, on a topic or queue that does not exist. */
  MISSPELT;

  private static final Duration TINY = Duration.ofSeconds(1);
  private static final Duration LONG = Duration.ofDays(30);

  /** The kinds of regular member, which are one version. Each restart changes to the next. */
  static final List<Release> REGULAR = List.of(BATCHING, SHARING, OLD);

  List<String> topics() {
    return switch (this) {
      case OLD, BATCHING, SHARING -> List.of(Channel.IN);
      case MISSPELT -> List.of("missing");
      default -> List.of(Channel.IN, Channel.REFUNDS);
    };
  }

  boolean knowsRefunds() {
    return topics().contains(Channel.REFUNDS);
  }

  boolean hasBatchHandler() {
    return this == BATCHING || this == NEW || this == BLOCKING;
  }

  boolean sharesTransactions() {
    return this == SHARING || this == FIXED || this == REPLAYING;
  }

  String version() {
    return (REGULAR.contains(this) ? OLD : this).name();
  }

  static Release ofVersion(String version) {
    return valueOf(version);
  }

  /** Whether it can apply {@link Event.Poison#UNTIL_FIXED}. */
  boolean hasFix() {
    return this == NEW || this == FIXED || this == REPLAYING || this == BLOCKING;
  }

  /** The one that is not stops a reprocess by becoming the newest. */
  boolean isReprocessable() {
    return this != DISCARDING;
  }

  boolean mustFailToStart() {
    return this == MISSPELT;
  }

  ConsumerBuilder<Event> configure(ConsumerBuilder<Event> consumer, Duration oldReplayWindow) {
    consumer.version(version()).rehearsable().autoRedrive().replayWindow(oldReplayWindow);
    if (knowsRefunds()) {
      consumer.conflictDigest(message -> message.payload().key());
    }
    return switch (this) {
      case OLD, BATCHING, SHARING, NEW, FIXED -> consumer;
      case DISCARDING, MISSPELT ->
          consumer.whenOvertaken(WhenOvertaken.DISCARD).retention(TINY).replayWindow(TINY);
      case REPLAYING ->
          consumer
              .whenOvertaken(WhenOvertaken.REPLAY)
              .retention(LONG)
              .replayWindow(LONG)
              .maxRedrives(50);
      case BLOCKING -> consumer.ordering(Ordering.KEY_BLOCKING).maxRedrives(1);
    };
  }
}
