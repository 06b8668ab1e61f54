package dev.backstop.triage;

import dev.backstop.Ordering;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a consumer is doing, or an {@link dev.backstop.Outbox} that belongs to none. An age is zero
 * where there is nothing to have one.
 *
 * @param instances those that are alive
 * @param pausedBecause the reason given by the operator who paused it, or null
 * @param heldKeys keys whose new messages wait behind a parked one
 * @param outboxPending published messages that are not sent yet, with the timers that are due
 * @param outboxLag the age of the oldest of them; a timer ages from when it fell due
 * @param outboxSetAside published messages that their broker will not accept
 * @param unreadSources where its stored messages came from that no live instance will run; empty if
 *     no instance is alive
 * @param intakePausedBecause why it takes nothing from the broker while retries and redrives go on:
 *     an operator's reason, or that a version reached {@code maxDeadLetterShare}; otherwise null
 * @param timers those that are not due yet, for each destination that has any
 * @param isOutbox whether it only publishes, and so has no parked messages or dead letters
 */
public record ConsumerStatus(
    String consumer,
    Ordering ordering,
    List<Instance> instances,
    @Nullable String pausedBecause,
    long parked,
    long heldKeys,
    Duration oldestParked,
    VerdictCounts deadLetters,
    Duration oldestDeadLetter,
    long outboxPending,
    Duration outboxLag,
    long outboxSetAside,
    List<UnreadSource> unreadSources,
    @Nullable String intakePausedBecause,
    List<Timers> timers,
    boolean isOutbox) {
  /** The status of a consumer with no unread sources and no timers, whose intake is not paused. */
  public ConsumerStatus(
      String consumer,
      Ordering ordering,
      List<Instance> instances,
      @Nullable String pausedBecause,
      long parked,
      long heldKeys,
      Duration oldestParked,
      VerdictCounts deadLetters,
      Duration oldestDeadLetter,
      long outboxPending,
      Duration outboxLag,
      long outboxSetAside) {
    this(
        consumer,
        ordering,
        instances,
        pausedBecause,
        parked,
        heldKeys,
        oldestParked,
        deadLetters,
        oldestDeadLetter,
        outboxPending,
        outboxLag,
        outboxSetAside,
        List.of(),
        null,
        List.of(),
        false);
  }

  /** How many timers are not due yet, over all destinations. */
  public long timerCount() {
    return timers.stream().mapToLong(Timers::count).sum();
  }

  /** A destination's timers that are not due yet, with the times of the first and the last. */
  public record Timers(String destination, long count, Instant nextDueAt, Instant lastDueAt) {}

  /** A topic or queue that no live instance reads, with the messages from it that are stored. */
  public record UnreadSource(String source, long parked, long deadLetters) {}

  /**
   * A running process.
   *
   * @param pausedBecause why it is not taking messages, or null
   * @param version what its application gave as {@code version}, or null
   * @param slowedBecause why it is slower than it could be, such as an open breaker
   * @param needsUpgrade whether it runs a release of Backstop that is older than the schema
   */
  public record Instance(
      String name,
      Instant startedAt,
      Instant seenAt,
      @Nullable String pausedBecause,
      @Nullable String version,
      List<String> slowedBecause,
      boolean needsUpgrade) {
    /** An instance that has no version, is not slowed and needs no upgrade. */
    public Instance(
        String name, Instant startedAt, Instant seenAt, @Nullable String pausedBecause) {
      this(name, startedAt, seenAt, pausedBecause, null, List.of(), false);
    }
  }
}
