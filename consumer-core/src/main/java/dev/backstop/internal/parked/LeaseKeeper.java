package dev.backstop.internal.parked;

import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.spi.Lease;
import dev.backstop.spi.Leases;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Renews this instance's leases, and takes back the strikes for those that it outlived. */
public final class LeaseKeeper implements Loops.Periodic {
  private static final int RENEWALS_PER_LEASE = 4;
  private static final Duration TICK = Duration.ofMillis(100);

  private final Leases leases;
  private final StoreHealth storeHealth;
  private final NanoClock clock;
  private final long interval;
  private final Set<Lease> held = ConcurrentHashMap.newKeySet();
  private final Queue<Lease> lost = new ConcurrentLinkedQueue<>();
  private volatile long renewedAt;

  /** A keeper of leases that last for {@code length}. */
  public LeaseKeeper(Leases leases, StoreHealth storeHealth, Duration length, NanoClock clock) {
    this.leases = leases;
    this.storeHealth = storeHealth;
    this.clock = clock;
    this.interval = length.toNanos() / RENEWALS_PER_LEASE;
    this.renewedAt = clock.now();
  }

  @Override
  public Duration runOnce() {
    renewIfDue();
    Lease lease = lost.peek();
    if (lease != null && storeHealth.attempt(() -> leases.retractStrikes(lease))) {
      lost.remove();
      return Duration.ZERO;
    }
    return TICK;
  }

  void acquired(Lease lease) {
    held.add(lease);
  }

  void released(Lease lease, boolean wasLost) {
    if (wasLost) {
      lost.add(lease);
    }
    held.remove(lease);
  }

  boolean isEmpty() {
    return held.isEmpty() && lost.isEmpty();
  }

  void renewIfDue() {
    long now = clock.now();
    if (now - renewedAt < interval) {
      return;
    }
    List<Lease> toRenew = List.copyOf(held);
    if (toRenew.isEmpty() || storeHealth.attempt(() -> leases.renew(toRenew))) {
      renewedAt = now;
    }
  }
}
