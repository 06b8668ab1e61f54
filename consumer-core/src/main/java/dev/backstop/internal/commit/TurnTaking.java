package dev.backstop.internal.commit;

import dev.backstop.internal.common.NanoClock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Whether this instance's groups take turns. Groups that lock the same rows in different orders
 * deadlock, and so do their halves; one at a time, they can stay large.
 *
 * <p>Only trying without turns shows whether they are still needed, and that costs a lock timeout.
 * So each spell that is soon followed by another is longer than the last. Thread-safe.
 */
final class TurnTaking {
  static final Duration PATIENCE = Duration.ofMillis(1_500);
  static final Duration NO_PATIENCE = Duration.ofMillis(1);

  private static final long FIRST_SPELL = TimeUnit.SECONDS.toNanos(8);
  private static final long LONGEST_SPELL = TimeUnit.MINUTES.toNanos(2);
  private static final long IMPATIENT_FOR = TimeUnit.SECONDS.toNanos(5);

  private final NanoClock clock;
  private long spell;
  private long endsAt;
  private long patientAt;

  TurnTaking(NanoClock clock) {
    this.clock = clock;
    this.endsAt = clock.now();
    this.patientAt = endsAt;
  }

  synchronized boolean active() {
    return clock.now() - endsAt < 0;
  }

  /** How long the next group waits for its turn; null if it takes none. */
  synchronized @Nullable Duration patience() {
    if (!active()) {
      return null;
    }
    return clock.now() - patientAt < 0 ? NO_PATIENCE : PATIENCE;
  }

  /** A group that took no turn has met another's locks. */
  synchronized void contended() {
    if (!active()) {
      boolean soon = spell > 0 && clock.now() - endsAt < FIRST_SPELL;
      spell = soon ? Math.min(LONGEST_SPELL, 4 * spell) : FIRST_SPELL;
      endsAt = clock.now() + spell;
    }
  }

  /** A turn did not come. Its holder may be frozen, so the next groups do not wait for it. */
  synchronized void missed() {
    if (clock.now() - patientAt >= 0) {
      patientAt = clock.now() + IMPATIENT_FOR;
    }
  }

  /** A turn came. */
  synchronized void taken() {
    patientAt = clock.now();
  }
}
