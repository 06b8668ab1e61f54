package dev.backstop.triage;

import dev.backstop.spi.Labels;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A redrive, or another {@linkplain Kind kind of replay}, and its progress. The five counts add up
 * to {@code total}.
 *
 * @param operator who confirmed it, or else who planned it
 * @param filter in words
 * @param processed applied, or found to be applied already
 * @param failed dead letters again
 * @param skipped not run; {@link Triage#unprocessed} says why
 * @param inFlight handed to the consumer and not finished; they may be waiting for a retry
 * @param pending not reached; still dead letters
 * @param startedAt when it was confirmed, or else planned
 * @param stoppedBecause why it was stopped or cancelled, or null
 * @param liveInstances of its consumer; with none it waits
 * @param pausedBecause the reason given by the operator who paused its consumer, or null
 * @param version the only version of the application that runs it; null if any may, or if the
 *     instances give none
 */
public record Redrive(
    long id,
    String consumer,
    State state,
    String operator,
    String reason,
    String filter,
    RedriveOptions options,
    long total,
    long processed,
    long failed,
    long skipped,
    long inFlight,
    long pending,
    Instant startedAt,
    @Nullable Instant endedAt,
    @Nullable String stoppedBecause,
    int liveInstances,
    @Nullable String pausedBecause,
    Kind kind,
    @Nullable String version) {

  /** A redrive that any version may run. */
  public Redrive(
      long id,
      String consumer,
      State state,
      String operator,
      String reason,
      String filter,
      RedriveOptions options,
      long total,
      long processed,
      long failed,
      long skipped,
      long inFlight,
      long pending,
      Instant startedAt,
      @Nullable Instant endedAt,
      @Nullable String stoppedBecause,
      int liveInstances,
      @Nullable String pausedBecause) {
    this(
        id,
        consumer,
        state,
        operator,
        reason,
        filter,
        options,
        total,
        processed,
        failed,
        skipped,
        inFlight,
        pending,
        startedAt,
        endedAt,
        stoppedBecause,
        liveInstances,
        pausedBecause,
        Kind.REDRIVE,
        null);
  }

  /**
   * The replays: work on old messages that an operator orders, and that the instances carry out.
   * They share their ids and their states, and {@link Operator#cancel} ends any of them.
   */
  public enum Kind {
    /** Applies dead letters. */
    REDRIVE,
    /** See {@link Rehearsal}, which says what the counts mean. */
    REHEARSAL,
    /**
     * See {@link Reconciliation}. Its missing records count as failed and all others as processed.
     * Its total is an estimate until it has finished.
     */
    RECONCILIATION,
    /** See {@link ReprocessRequest}. Its total is an estimate until it has finished. */
    REPROCESS;

    /** The spelling used in SQL and the CLI, such as {@code rehearsal}. */
    public String label() {
      return Labels.of(this);
    }
  }

  /** Where a redrive stands. */
  public enum State {
    /** Waiting to be confirmed. */
    PLANNED,
    /** Confirmed; only its canary may run. */
    CANARY,
    /** Past its canary. */
    RUNNING,
    /** Every message had its turn; some may have failed. */
    FINISHED,
    /** It stopped itself, because failures recurred or it could not go on. */
    STOPPED,
    /** A person ended it. */
    CANCELLED;

    /** The spelling used in SQL and the CLI, such as {@code running}. */
    public String label() {
      return Labels.of(this);
    }

    /** Whether it will start no more messages. Some may still be in flight. */
    public boolean ended() {
      return this == FINISHED || this == STOPPED || this == CANCELLED;
    }
  }
}
