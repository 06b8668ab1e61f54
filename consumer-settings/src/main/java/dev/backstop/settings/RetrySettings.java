package dev.backstop.settings;

import static java.util.Objects.requireNonNullElse;

import dev.backstop.RetryPolicy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link RetryPolicy}.
 *
 * @param initialDelay The first step, which then doubles. Default 1s.
 * @param maxDelay The largest step. Default 5m.
 * @param maxAttempts The most attempts, the first included. Default 10.
 */
public record RetrySettings(
    @Nullable Duration initialDelay, @Nullable Duration maxDelay, @Nullable Integer maxAttempts) {

  RetryPolicy toPolicy() {
    RetryPolicy policy =
        RetryPolicy.exponential(
            requireNonNullElse(initialDelay, Duration.ofSeconds(1)),
            requireNonNullElse(maxDelay, Duration.ofMinutes(5)));
    return maxAttempts == null ? policy : policy.maxAttempts(maxAttempts);
  }
}
