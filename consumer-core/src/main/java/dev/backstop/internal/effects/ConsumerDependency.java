package dev.backstop.internal.effects;

/**
 * A dependency as one consumer calls it.
 *
 * @param protections shared with every other consumer that calls the dependency
 */
record ConsumerDependency(
    ProtectionsByKey protections,
    HandlerShare handlerShare,
    RateLimitsByKey rateLimits,
    DependencyMeters meters,
    Recovery recovery) {}
