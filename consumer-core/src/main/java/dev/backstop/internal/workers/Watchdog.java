package dev.backstop.internal.workers;

import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.NanoClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Enforces the workers' timeouts. */
public final class Watchdog implements Loops.Periodic {
  private static final Duration TICK = Duration.ofMillis(25);
  private static final long STALL = TimeUnit.SECONDS.toNanos(1);

  private final List<Workers> pools;
  private final NanoClock clock;
  private long lastTick;

  /** A watchdog of these workers. */
  public Watchdog(List<Workers> pools, NanoClock clock) {
    this.pools = pools;
    this.clock = clock;
    this.lastTick = clock.now();
  }

  @Override
  public Duration runOnce() {
    long gap = clock.now() - lastTick;
    for (Workers pool : pools) {
      pool.watch(gap > STALL ? gap : 0);
    }
    lastTick = clock.now();
    return TICK;
  }

  /** How many threads overran and have still not returned. */
  public int abandonedThreads() {
    return pools.stream().mapToInt(Workers::abandonedThreads).sum();
  }
}
