package dev.backstop.internal.effects;

import dev.backstop.RetryPolicy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Decides whether a failed call is tried again while its handler waits. */
final class CallRetries {
  private final RetryPolicy policy;
  private final CallFailures failures;

  CallRetries(RetryPolicy policy, CallFailures failures) {
    this.policy = policy;
    this.failures = failures;
  }

  /** The pause before the next try; empty if no try is left, none can help, or there is no time. */
  Optional<Duration> pauseAfter(int failedTries, Throwable failure, Duration timeLeft) {
    if (failedTries >= policy.maxAttempts()
        || CallFailures.isRefusal(failure)
        || !failures.isUnavailable(failure)) {
      return Optional.empty();
    }
    Duration backoff = policy.delayAfter(failedTries, ThreadLocalRandom.current());
    return Optional.of(Collections.max(List.of(backoff, CallFailures.retryAfter(failure))))
        .filter(pause -> pause.compareTo(timeLeft) < 0);
  }
}
