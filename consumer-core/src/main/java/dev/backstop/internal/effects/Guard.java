package dev.backstop.internal.effects;

import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.time.Duration;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The breaker, bulkhead and rate limit of a dependency, or of one of its keys. */
final class Guard {
  private final DependencySettings settings;
  private final Breaker breaker;
  private final Slots bulkhead;
  private final @Nullable RateLimiter rateLimiter;
  private final ReturnSchedule returns = new ReturnSchedule(System::nanoTime);
  private final Map<DependencyUse, Slots> handlers = new WeakHashMap<>();
  private volatile long usualLatency;

  Guard(DependencySettings settings) {
    this.settings = settings;
    this.breaker = new Breaker(settings, System::nanoTime);
    this.bulkhead = new Slots(settings.maxConcurrentCalls());
    // One permit a period: many would let a double burst through where two periods meet.
    this.rateLimiter =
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

  Breaker breaker() {
    return breaker;
  }

  Slots bulkhead() {
    return bulkhead;
  }

  /** The handler threads of one consumer that this key may occupy. */
  synchronized Slots handlersOf(DependencyUse use) {
    return handlers.computeIfAbsent(use, u -> new Slots(u.handlersPerKey()));
  }

  /** Books a turn under the rate limit: the nanoseconds until it, or -1 if it is too far off. */
  long reserveTurn() {
    return rateLimiter == null ? 0 : rateLimiter.reservePermission();
  }

  /** Notes how long a good call took. Racing updates may lose a sample, which does no harm. */
  void sawLatency(long nanos) {
    long usual = usualLatency;
    usualLatency = usual == 0 ? nanos : usual + (nanos - usual) / 8;
  }

  /** When a refused message should return, given how many calls its consumer can run at once. */
  Duration returnAfter(Duration earliest, Duration leastSpread, int handlers) {
    long spacing =
        Math.max(
            settings.callInterval().toNanos(),
            usualLatency / Math.min(handlers, settings.maxConcurrentCalls()));
    return earliest.plus(
        returns.next(Duration.ofNanos(spacing), leastSpread, ThreadLocalRandom.current()));
  }
}
