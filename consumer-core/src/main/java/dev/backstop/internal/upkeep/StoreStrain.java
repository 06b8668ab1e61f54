package dev.backstop.internal.upkeep;

import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.Meters;
import dev.backstop.internal.common.Slowdown;
import dev.backstop.internal.common.Slowdowns;
import dev.backstop.spi.Upkeep;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says why a store that is up is slow, or cannot use its cipher in full. Makes no call. */
public final class StoreStrain implements Loops.Periodic {
  private static final Logger log = LoggerFactory.getLogger(StoreStrain.class);
  private static final Duration INTERVAL = Duration.ofSeconds(5);
  // Fewer cost little, and a nightly backup need not be reported by every quiet consumer.
  private static final long HARMFUL_DEAD_ROWS = 50_000;

  private final String consumer;
  private final Upkeep upkeep;
  private boolean warnedOfVacuum;

  /** For one consumer. */
  public StoreStrain(String consumer, Upkeep upkeep) {
    this.consumer = consumer;
    this.upkeep = upkeep;
  }

  /** Lets {@code slowdowns} see the reasons. */
  public void reportTo(Slowdowns slowdowns) {
    slowdowns.watch(Slowdown.POOL_BUSY, this::busyPool);
    slowdowns.watch(Slowdown.VACUUM_BLOCKED, this::blockedVacuum);
    slowdowns.watch(Slowdown.CANNOT_DECRYPT, () -> upkeep.cannotDecrypt().orElse(null));
    slowdowns.watch(Slowdown.NOT_ENCRYPTING, () -> upkeep.notEncrypting().orElse(null));
  }

  /** Adds the gauges of the pool and of vacuum. */
  public void addGauges(Meters meters) {
    meters.gauge("backstop.pool.active", () -> upkeep.pool().active());
    meters.gauge("backstop.pool.max", () -> upkeep.pool().max());
    meters.age(
        "backstop.vacuum.blocked",
        () -> upkeep.blockedVacuum().map(Upkeep.BlockedVacuum::lasted).orElse(Duration.ZERO));
  }

  @Override
  public Duration runOnce() {
    String words = blockedVacuum();
    if (words != null && !warnedOfVacuum) {
      log.warn("Consumer {} is slowed: {}.", consumer, words);
    }
    warnedOfVacuum = words != null;
    return INTERVAL;
  }

  private @Nullable String busyPool() {
    Upkeep.Pool pool = upkeep.pool();
    return pool.busy()
        ? "the connection pool is busy: calls wait for one of its %d connections; raise its size, or share it among fewer consumers"
            .formatted(pool.max())
        : null;
  }

  private @Nullable String blockedVacuum() {
    return upkeep
        .blockedVacuum()
        .filter(blocked -> blocked.deadRows() >= HARMFUL_DEAD_ROWS)
        .map(
            blocked ->
                String.format(
                    Locale.ROOT,
                    "%s has kept vacuum from removing %,d dead rows for %d s; retries and publishing get slower until it ends",
                    blocked.holder(),
                    blocked.deadRows(),
                    blocked.lasted().toSeconds()))
        .orElse(null);
  }
}
