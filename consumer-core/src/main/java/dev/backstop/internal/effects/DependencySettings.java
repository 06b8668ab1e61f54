package dev.backstop.internal.effects;

import dev.backstop.RetryPolicy;
import java.time.Duration;
import java.util.function.Predicate;

/**
 * A dependency's checked settings.
 *
 * @param tries its attempts are the tries of one call
 * @param callInterval the rate limit as the time between tries; zero if there is none
 * @param sharesRateLimit whether that holds over all instances, rather than for each
 * @param provesNotPerformed whether a failure, with its causes, lets an at-most-once step run again
 */
public record DependencySettings(
    String name,
    Duration timeout,
    Duration totalTimeout,
    RetryPolicy tries,
    int breakerFailures,
    int breakerWindow,
    Duration openFor,
    int maxConcurrentCalls,
    Duration callInterval,
    boolean sharesRateLimit,
    Duration maxWait,
    int maxKeys,
    Predicate<Throwable> provesNotPerformed,
    boolean readOnly) {}
