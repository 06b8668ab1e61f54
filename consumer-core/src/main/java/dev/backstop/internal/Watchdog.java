package dev.backstop.internal;

import dev.backstop.internal.common.Environment;
import dev.backstop.internal.run.Workers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Enforces timeouts, and tells when only a restart can help. */
final class Watchdog {
  private static final long TICK = TimeUnit.MILLISECONDS.toNanos(25);
  private static final long STALL = TimeUnit.SECONDS.toNanos(1);
  private static final Duration LONGEST_TURN = Duration.ofMinutes(5);

  private final Environment env;
  private final List<Workers> pools;
  private final long startedAt = System.nanoTime();
  private long lastTick = System.nanoTime();

  Watchdog(Environment env, List<Workers> pools) {
    this.env = env;
    this.pools = pools;
    env.threads().loop("watchdog", this::tick);
    env.meters().gauge("backstop.abandoned.threads", this::abandonedThreads);
  }

  /** Why the consumer needs a restart, if it does. */
  Optional<String> complaint() {
    int abandoned = abandonedThreads();
    if (abandoned > Math.max(8, env.settings().capacity().concurrency())) {
      return Optional.of(abandoned + " handler threads timed out and never returned");
    }
    Duration limit =
        LONGEST_TURN.plus(env.settings().registration().handlerTimeout().multipliedBy(6));
    long since = System.nanoTime() - limit.toNanos();
    // A loop that waits out an outage is not stuck.
    if (since - startedAt < 0 || env.storeHealth().wasDownSince(since)) {
      return Optional.empty();
    }
    return env.threads()
        .stuckFor(limit)
        .map(thread -> thread + " has made no progress for " + limit);
  }

  private int abandonedThreads() {
    return pools.stream().mapToInt(Workers::abandonedThreads).sum();
  }

  private void tick() throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(TICK);
    long gap = System.nanoTime() - lastTick;
    for (Workers pool : pools) {
      pool.watch(gap > STALL ? gap : 0);
    }
    lastTick = System.nanoTime();
  }
}
