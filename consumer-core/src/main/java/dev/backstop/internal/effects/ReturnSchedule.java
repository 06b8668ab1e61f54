package dev.backstop.internal.effects;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/**
 * Spreads refused messages over about the time that the dependency would need to serve them all, so
 * a few return soon and a backlog does not return as a herd.
 */
final class ReturnSchedule {
  static final Duration WIDEST = Duration.ofMinutes(1);
  // Each return costs the store a lease and a write, however fast the dependency is.
  private static final long LEAST_SPACING = TimeUnit.MILLISECONDS.toNanos(1);

  private final LongSupplier nanoTime;
  private long servedBy;

  ReturnSchedule(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    this.servedBy = nanoTime.getAsLong();
  }

  /** Draws the delay of one more message, which will take the dependency {@code spacing}. */
  synchronized Duration next(Duration spacing, Duration leastSpread, RandomGenerator random) {
    long now = nanoTime.getAsLong();
    long backlog =
        Math.min(
            Math.max(0, servedBy - now) + Math.max(spacing.toNanos(), LEAST_SPACING),
            WIDEST.toNanos());
    servedBy = now + backlog;
    long spread = Math.min(Math.max(2 * backlog, leastSpread.toNanos()), WIDEST.toNanos());
    return Duration.ofNanos(random.nextLong(spread));
  }
}
