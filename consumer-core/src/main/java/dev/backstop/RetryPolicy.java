package dev.backstop;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** Immutable exponential backoff with jitter and a maximum of attempts. */
public final class RetryPolicy {
  private static final Duration LONGEST = Duration.ofDays(365);

  private final Duration initial;
  private final Duration max;
  private final int maxAttempts;

  private RetryPolicy(Duration initial, Duration max, int maxAttempts) {
    this.initial = initial;
    this.max = max;
    this.maxAttempts = maxAttempts;
  }

  /**
   * A step that doubles from {@code initial} up to {@code max}, with 10 attempts. Each delay is
   * drawn from the upper half of its step, so messages that failed together return apart.
   */
  public static RetryPolicy exponential(Duration initial, Duration max) {
    if (initial.isNegative() || initial.isZero()) {
      throw new IllegalArgumentException(
          "the initial retry delay (%s) must be positive".formatted(initial));
    }
    if (max.compareTo(initial) < 0 || max.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          "the maximum retry delay (%s) must be between the initial one (%s) and 365 days"
              .formatted(max, initial));
    }
    return new RetryPolicy(initial, max, 10);
  }

  /** A copy that gives up after this many attempts, the first included. */
  public RetryPolicy maxAttempts(int maxAttempts) {
    if (maxAttempts < 1) {
      throw new IllegalArgumentException(
          "maxAttempts (%d) must be at least 1; it counts the first attempt"
              .formatted(maxAttempts));
    }
    return new RetryPolicy(initial, max, maxAttempts);
  }

  /** The first step. */
  public Duration initialDelay() {
    return initial;
  }

  /** The largest step. */
  public Duration maxDelay() {
    return max;
  }

  /** The most attempts, the first included. */
  public int maxAttempts() {
    return maxAttempts;
  }

  /** Draws the delay that follows the given failed attempt, counted from 1. */
  public Duration delayAfter(int attempt, RandomGenerator random) {
    // Doubles saturate where a shifted long would wrap.
    double step =
        Math.min(Math.scalb((double) initial.toNanos(), attempt - 1), (double) max.toNanos());
    return Duration.ofNanos(Math.min(max.toNanos(), (long) (step * random.nextDouble(0.5, 1))));
  }

  @Override
  public String toString() {
    return "exponential(%s, %s).maxAttempts(%d)".formatted(initial, max, maxAttempts);
  }
}
