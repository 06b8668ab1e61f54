package dev.backstop.internal.upkeep;

import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.spi.Upkeep;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Deletes what is past the retention. */
public final class Pruner implements Loops.Periodic {
  private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(30);
  private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(250);

  private final Upkeep upkeep;
  private final StoreHealth storeHealth;
  private final Duration interval;
  private final NanoClock clock;

  /** A pruner that looks more often if the retention is short. */
  public Pruner(Upkeep upkeep, StoreHealth storeHealth, Duration retention, NanoClock clock) {
    this.upkeep = upkeep;
    this.storeHealth = storeHealth;
    this.interval =
        Collections.min(List.of(LONGEST_INTERVAL, retention.dividedBy(2).plus(SHORTEST_INTERVAL)));
    this.clock = clock;
  }

  @Override
  public Duration runOnce() {
    if (!storeHealth.isUp()) {
      return SHORTEST_INTERVAL;
    }
    long began = clock.now();
    // With a backlog it works half the time, which outruns the claims and leaves them room.
    return storeHealth.ask(upkeep::prune).orElse(false) ? clock.since(began) : interval;
  }
}
