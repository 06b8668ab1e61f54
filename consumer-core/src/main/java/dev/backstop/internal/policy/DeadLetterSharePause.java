package dev.backstop.internal.policy;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.rules.DeadLetterShare;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pauses intake when {@link DeadLetterShare} says so: in this instance at once, and through the
 * store for every instance of its version if the share still holds a heartbeat later. By then the
 * successes that were waiting to commit have been counted too.
 */
public final class DeadLetterSharePause {
  private static final Logger log = LoggerFactory.getLogger(DeadLetterSharePause.class);

  private final String consumer;
  private final @Nullable DeadLetterShare share;
  private final Pauses pauses;
  private final NanoClock clock;
  private boolean reached;
  private boolean reachedAtLastBeat;

  /** With a null {@code max} it never pauses. */
  public DeadLetterSharePause(
      String consumer, @Nullable Double max, Pauses pauses, NanoClock clock) {
    this.consumer = consumer;
    this.share = max == null ? null : new DeadLetterShare(max);
    this.pauses = pauses;
    this.clock = clock;
  }

  /** Counts a message that ended as done or as a dead letter. */
  public void count(boolean isDeadLetter) {
    if (share == null) {
      return;
    }
    synchronized (this) {
      share.count(isDeadLetter, TimeUnit.NANOSECONDS.toSeconds(clock.now()));
      if (share.reached() != reached) {
        reached = !reached;
        pauses.shareReached(reached ? share.describe() : null);
      }
    }
  }

  /** The reason to give the store with this heartbeat, if the pause is now to be recorded. */
  public synchronized Optional<String> toRecord() {
    boolean confirmed = reached && reachedAtLastBeat;
    reachedAtLastBeat = reached;
    if (share == null || !confirmed) {
      return Optional.empty();
    }
    log.warn(
        "Consumer {} takes no new messages: {}. Deploy another version, or run 'redrive-cli resume'.",
        consumer,
        share.describe());
    return Optional.of(share.describe());
  }

  /** The store holds the pause. What dies during it must not bring it back as soon as it ends. */
  public synchronized void recorded() {
    if (share != null) {
      share.reset();
    }
    reached = false;
    reachedAtLastBeat = false;
    pauses.shareReached(null);
  }
}
