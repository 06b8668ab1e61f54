package dev.backstop.internal.parked;

import dev.backstop.internal.common.Environment;
import dev.backstop.spi.Lease;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Renews this instance's leases, and takes back the strikes for those that it outlived. */
final class LeaseKeeper {
  private static final int RENEWALS_PER_LEASE = 4;
  private static final long TICK_MILLIS = 100;

  private final Environment env;
  private final long interval;
  private final Set<Lease> held = ConcurrentHashMap.newKeySet();
  private final Queue<Lease> lost = new ConcurrentLinkedQueue<>();
  private volatile long renewedAt = System.nanoTime();

  LeaseKeeper(Environment env) {
    this.env = env;
    this.interval = env.settings().registration().lease().toNanos() / RENEWALS_PER_LEASE;
    env.threads().loop("leases", this::keep);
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
    long now = System.nanoTime();
    if (now - renewedAt < interval) {
      return;
    }
    List<Lease> leases = List.copyOf(held);
    if (leases.isEmpty() || env.storeHealth().attempt(() -> env.store().leases().renew(leases))) {
      renewedAt = now;
    }
  }

  private void keep() throws InterruptedException {
    renewIfDue();
    Lease lease = lost.peek();
    if (lease != null
        && env.storeHealth().attempt(() -> env.store().leases().retractStrikes(lease))) {
      lost.remove();
    } else {
      Thread.sleep(TICK_MILLIS);
    }
  }
}
