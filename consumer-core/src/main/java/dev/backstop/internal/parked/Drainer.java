package dev.backstop.internal.parked;

import dev.backstop.internal.common.Alarm;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.spi.Leases;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Leases the keys that are due, while there is room for their messages. */
public final class Drainer {
  private static final int MIN_CAPACITY = 2_000;
  private static final int MAX_KEYS_AT_ONCE = 1_000;
  // A lease costs more than a message, so long queues get fewer leases and more messages each.
  private static final int MAX_MESSAGES_PER_KEY = 12;
  // Covers what other instances and the CLI make due.
  private static final Duration POLL = Duration.ofMillis(500);
  // Lets due keys gather, so that a trickle of retries does not cost a transaction each.
  private static final Duration GATHER = Duration.ofMillis(10);

  private final Leases leases;
  private final StoreHealth storeHealth;
  private final Pauses pauses;
  private final LeaseKeeper keeper;
  private final LeaseRuns runs;
  private final Alarm parkedDue;
  private final NanoClock clock;
  private final int maxMessages;
  private final long maxBytes;
  private final int maxRoomPerKey;
  private int roomPerKey = 1;
  private volatile boolean acquiring;

  /** A drainer that sleeps on {@code parkedDue}. */
  public Drainer(
      Leases leases,
      StoreHealth storeHealth,
      Pauses pauses,
      LeaseKeeper keeper,
      LeaseRuns runs,
      Settings.Capacity capacity,
      Alarm parkedDue,
      NanoClock clock) {
    this.leases = leases;
    this.storeHealth = storeHealth;
    this.pauses = pauses;
    this.keeper = keeper;
    this.runs = runs;
    this.parkedDue = parkedDue;
    this.clock = clock;
    this.maxMessages =
        Math.min(capacity.maxInFlight(), Math.max(MIN_CAPACITY, 4 * capacity.concurrency()));
    this.maxRoomPerKey =
        Math.max(1, Math.min(MAX_MESSAGES_PER_KEY, maxMessages / (2 * capacity.concurrency())));
    this.maxBytes = Math.max(1, capacity.maxInFlightBytes() / 4);
  }

  /** Whether it holds no lease. */
  public boolean idle() {
    return !acquiring && keeper.isEmpty();
  }

  /** Leases what is due, and sleeps until more may be. For one thread. */
  public void drainNext() throws InterruptedException {
    long began = clock.now();
    Duration nextDue = POLL;
    acquiring = true;
    try {
      int room = maxMessages - runs.messages();
      if (pauses.mayRun() && room > maxMessages / 20 && runs.bytes() < maxBytes) {
        nextDue = acquire(room);
      }
    } finally {
      acquiring = false;
    }
    TimeUnit.NANOSECONDS.sleep(GATHER.minus(clock.since(began)).toNanos());
    parkedDue.sleep(Collections.min(List.of(POLL, nextDue.minus(clock.since(began)))));
  }

  private Duration acquire(int room) throws InterruptedException {
    // After an outage our own leases have expired, and are better renewed than taken over.
    keeper.renewIfDue();
    int maxKeys = Math.max(1, Math.min(room / roomPerKey, MAX_KEYS_AT_ONCE));
    Optional<Leases.Batch> batch =
        storeHealth.ask(() -> leases.acquire(maxKeys, room, maxBytes - runs.bytes()));
    if (batch.isEmpty()) {
      return POLL;
    }
    List<Leases.LeasedKey> keys = batch.get().keys();
    int messages = keys.stream().mapToInt(key -> key.messages().size()).sum();
    roomPerKey = Math.max(1, Math.min(maxRoomPerKey, 2 * messages / Math.max(1, keys.size())));
    // Even an empty start would send off the batch that live messages are just then filling.
    if (!keys.isEmpty()) {
      runs.start(keys);
    }
    return Objects.requireNonNullElse(batch.get().nextDue(), POLL);
  }
}
