package dev.backstop.internal.rules;

import dev.backstop.spi.AutoRedrives;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says when dead letters that failed in an outage are redriven with no command. All of a cause go
 * once there is a sign that the outage is over. Without one, a single one goes as a probe. Each
 * redrive that does not help makes the next wait four times as long.
 *
 * @param firstProbeAfter how long after a failure the first probe goes
 */
public record RetryTiming(Duration firstProbeAfter) {
  private static final Duration FIRST_WAIT_AFTER_RECOVERY = Duration.ofSeconds(2);
  private static final int MAX_DOUBLINGS = 12;

  /**
   * A redrive to start.
   *
   * @param failedBefore it takes the dead letters that failed at least this long ago
   */
  public record Retry(Duration failedBefore, boolean probe) {}

  /**
   * What to start for this cause now, if anything.
   *
   * @param sinceRecovery since a dependency that was failing has answered; null if none has
   */
  public Optional<Retry> decide(AutoRedrives.Retryable cause, @Nullable Duration sinceRecovery) {
    long factor = 1L << Math.min(MAX_DOUBLINGS, 2 * cause.fruitless());
    Duration sinceLast = cause.sinceLast();
    Duration quiet =
        sinceLast == null || isLonger(sinceLast, cause.sinceOldest())
            ? cause.sinceOldest()
            : sinceLast;
    if (sinceLast != null && cause.fruitless() == 0 && isLonger(cause.sinceOldest(), sinceLast)) {
      return Optional.of(new Retry(sinceLast, false));
    } else if (sinceRecovery != null
        && isLonger(quiet, sinceRecovery)
        && isLonger(quiet, FIRST_WAIT_AFTER_RECOVERY.multipliedBy(factor))) {
      return Optional.of(new Retry(sinceRecovery, false));
    }
    return isLonger(quiet, firstProbeAfter.multipliedBy(factor))
        ? Optional.of(new Retry(firstProbeAfter, true))
        : Optional.empty();
  }

  private static boolean isLonger(Duration one, Duration other) {
    return one.compareTo(other) > 0;
  }
}
