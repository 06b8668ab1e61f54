package dev.backstop.internal.effects;

import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Spaces the tries of a dependency evenly. */
final class RateLimit {
  private final @Nullable RateLimiter limiter;

  RateLimit(DependencySettings settings) {
    // One permit a period: many would let a double burst through where two periods meet.
    this.limiter =
        settings.callInterval().isZero()
            ? null
            : RateLimiter.of(
                settings.name(),
                RateLimiterConfig.custom()
                    .limitForPeriod(1)
                    .limitRefreshPeriod(settings.callInterval())
                    .timeoutDuration(settings.maxWait())
                    .build());
  }

  /** Waits for a turn. False, at once, if it is further off than maxWait or the time left. */
  boolean awaitTurn(CallTimeouts timeouts) throws InterruptedException {
    long turn = limiter == null ? 0 : limiter.reservePermission();
    if (turn < 0 || turn >= timeouts.nanosLeft()) {
      return false;
    }
    TimeUnit.NANOSECONDS.sleep(turn);
    return true;
  }
}
