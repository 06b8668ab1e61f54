package dev.backstop.triage;

import dev.backstop.spi.Labels;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A redrive and its progress. The five counts add up to {@code total}.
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
    @Nullable String pausedBecause) {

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
    /** It stopped itself, because failures recurred. */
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
