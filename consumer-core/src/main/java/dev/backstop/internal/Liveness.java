package dev.backstop.internal;

import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.StoreHealth;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;

/** Tells when only a restart can help. */
final class Liveness {
  private static final Duration LONGEST_ROUND = Duration.ofMinutes(5);
  private static final int MIN_ABANDONED_THREADS = 8;

  private final List<Loops> loops;
  private final IntSupplier abandonedThreads;
  private final int maxAbandonedThreads;
  private final Duration roundLimit;
  private final StoreHealth storeHealth;
  private final NanoClock clock;

  Liveness(
      List<Loops> loops,
      IntSupplier abandonedThreads,
      int concurrency,
      Duration handlerTimeout,
      StoreHealth storeHealth,
      NanoClock clock) {
    this.loops = loops;
    this.abandonedThreads = abandonedThreads;
    this.maxAbandonedThreads = Math.max(MIN_ABANDONED_THREADS, concurrency);
    this.roundLimit = LONGEST_ROUND.plus(handlerTimeout.multipliedBy(6));
    this.storeHealth = storeHealth;
    this.clock = clock;
  }

  /** Why the consumer needs a restart, if it does. */
  Optional<String> complaint() {
    int abandoned = abandonedThreads.getAsInt();
    if (abandoned > maxAbandonedThreads) {
      return Optional.of(abandoned + " handler threads timed out and never returned");
    }
    // A loop that waits out an outage is not stuck.
    if (storeHealth.wasDownSince(clock.now() - roundLimit.toNanos())) {
      return Optional.empty();
    }
    return loops.stream()
        .flatMap(group -> group.stuckFor(roundLimit).stream())
        .findFirst()
        .map(thread -> thread + " has made no progress for " + roundLimit);
  }
}
