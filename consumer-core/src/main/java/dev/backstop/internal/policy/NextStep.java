package dev.backstop.internal.policy;

import dev.backstop.FailureKind;
import dev.backstop.internal.common.Settings;
import java.time.Duration;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What follows a failure.
 *
 * @param attempts how many the message has spent afterwards
 * @param retryIn null if it becomes a dead letter
 */
public record NextStep(int attempts, @Nullable Duration retryIn) {
  private static final Duration SHORTEST_WAIT = Duration.ofSeconds(1);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  /**
   * A message's past.
   *
   * @param attemptsBefore those spent before its redrive, which gets the retry policy afresh
   * @param waited how long it has been failing without spending attempts
   */
  public record Past(int attempts, int attemptsBefore, boolean redriven, Duration waited) {
    /** The past of a message that comes from the broker. */
    public static final Past NONE = new Past(0, 0, false, Duration.ZERO);
  }

  /** After a failure that counts against the message. */
  public static NextStep spending(
      Settings.Failures policy,
      Past past,
      FailureKind kind,
      Duration notBefore,
      RandomGenerator random) {
    int attempts = past.attempts() + 1;
    int spent = attempts - past.attemptsBefore();
    // A redrive claims that the bug is fixed. If it is not, its operator should hear at once.
    boolean retryable =
        kind == FailureKind.TRANSIENT || (kind == FailureKind.UNEXPECTED && !past.redriven());
    if (!retryable || spent >= policy.retry().maxAttempts()) {
      return new NextStep(attempts, null);
    }
    return new NextStep(
        attempts,
        max(
            policy.retry().delayAfter(spent, random),
            spread(min(notBefore, policy.giveUpAfter()), random)));
  }

  /** After a failure that an outage explains. With no delay given, it grows with the wait. */
  public static NextStep waiting(
      Settings.Failures policy, Past past, @Nullable Duration delay, RandomGenerator random) {
    Duration left = policy.giveUpAfter().minus(past.waited());
    if (left.isNegative() || left.isZero()) {
      return new NextStep(past.attempts(), null);
    }
    Duration usual =
        spread(min(LONGEST_WAIT, max(SHORTEST_WAIT, past.waited().dividedBy(8))), random);
    return new NextStep(
        past.attempts(), min(left, delay != null ? max(Duration.ZERO, delay) : usual));
  }

  private static Duration spread(Duration atLeast, RandomGenerator random) {
    return atLeast.isNegative()
        ? Duration.ZERO
        : atLeast.plusMillis((long) (atLeast.toMillis() * random.nextDouble(0.25)));
  }

  private static Duration min(Duration a, Duration b) {
    return a.compareTo(b) <= 0 ? a : b;
  }

  private static Duration max(Duration a, Duration b) {
    return a.compareTo(b) >= 0 ? a : b;
  }
}
