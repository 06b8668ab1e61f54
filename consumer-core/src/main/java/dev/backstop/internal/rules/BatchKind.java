package dev.backstop.internal.rules;

import dev.backstop.spi.Inbound;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What all the messages of a batch have in common. Retries keep to themselves, so that a message
 * which is known to fail does not split a batch of new ones each time.
 */
public record BatchKind(boolean parked, boolean retried, @Nullable Split split) {
  /**
   * The kind of batch that the message may join. Empty if it needs an attempt of its own, for what
   * must be done or known before its handler runs.
   */
  public static Optional<BatchKind> of(Turn turn, boolean hasReplayRule) {
    Inbound message = turn.message();
    Split split = turn.inBatches().split();
    boolean alone =
        turn.admission() instanceof Admission.Undecoded
            || CrashSuspects.isWatched(message)
            || message.history().hasSteps()
            || message instanceof Inbound.Reprocessed
            || (hasReplayRule && message instanceof Inbound.Redriven)
            || (split != null && split.maxSize() == 1);
    return alone
        ? Optional.empty()
        : Optional.of(
            new BatchKind(
                message instanceof Inbound.Parked, message.history().attempts() > 0, split));
  }
}
