package dev.backstop.internal.parked;

import dev.backstop.internal.commit.Committer;
import dev.backstop.internal.commit.Pending;
import dev.backstop.internal.common.Environment;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.run.Admitter;
import dev.backstop.internal.run.Job;
import dev.backstop.internal.run.Runner;
import dev.backstop.spi.Leases;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.Subject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Leases due keys while there is room, and keeps their leases alive until their runs end. */
public final class Drainer {
  private static final int MIN_CAPACITY = 2_000;
  private static final int MAX_KEYS_AT_ONCE = 1_000;
  // A lease costs more than a message, so long queues get fewer leases and more messages each.
  private static final int MAX_SHARE = 12;
  // Covers what other instances and the CLI make due.
  private static final Duration POLL = Duration.ofMillis(500);
  // Lets due keys gather, so that a trickle of retries does not cost a transaction each.
  private static final Duration GATHER = Duration.ofMillis(10);

  private final Environment env;
  private final Runner runner;
  private final Admitter admitter;
  private final Committer committer;
  private final int maxMessages;
  private final long maxBytes;
  private final AtomicInteger messages = new AtomicInteger();
  private final AtomicLong bytes = new AtomicLong();
  private final LeaseKeeper keeper;
  private final int maxShare;
  private int share = 1; // the room kept for each key
  private volatile boolean acquiring;

  /** Starts the threads that lease and renew. */
  public Drainer(Environment env, Runner runner, Admitter admitter, Committer committer) {
    Settings.Capacity capacity = env.settings().capacity();
    this.env = env;
    this.runner = runner;
    this.admitter = admitter;
    this.committer = committer;
    this.maxMessages =
        Math.min(capacity.maxInFlight(), Math.max(MIN_CAPACITY, 4 * capacity.concurrency()));
    this.maxShare = Math.max(1, Math.min(MAX_SHARE, maxMessages / (2 * capacity.concurrency())));
    this.maxBytes = Math.max(1, capacity.maxInFlightBytes() / 4);
    this.keeper = new LeaseKeeper(env);
    env.threads().loop("drainer", this::drain);
  }

  /** Whether it holds no lease. */
  public boolean idle() {
    return !acquiring && keeper.isEmpty();
  }

  void run(Job job) {
    runner.run(job);
  }

  void unload(Subject.Parked message) {
    messages.decrementAndGet();
    bytes.addAndGet(-message.message().size());
  }

  void release(Outcome.Released released) {
    committer.submit(
        Pending.of(
            released,
            result -> {
              keeper.released(released.lease(), result == Result.LEASE_LOST);
              env.parkedDue().ring();
            }));
  }

  private void drain() throws InterruptedException {
    long began = System.nanoTime();
    Duration nextDue = POLL;
    acquiring = true;
    try {
      int room = maxMessages - messages.get();
      if (env.brakes().mayRun() && room > maxMessages / 20 && bytes.get() < maxBytes) {
        nextDue = acquire(room);
      }
    } finally {
      acquiring = false;
    }
    TimeUnit.NANOSECONDS.sleep(began + GATHER.toNanos() - System.nanoTime());
    env.parkedDue()
        .sleep(Collections.min(List.of(POLL, nextDue.minusNanos(System.nanoTime() - began))));
  }

  private Duration acquire(int room) throws InterruptedException {
    List<Leases.Batch> acquired = new ArrayList<>(1);
    // After an outage our own leases have expired, and are better renewed than taken over.
    keeper.renewIfDue();
    int keys = Math.max(1, Math.min(room / share, MAX_KEYS_AT_ONCE));
    if (!env.storeHealth()
        .attempt(
            () -> acquired.add(env.store().leases().acquire(keys, room, maxBytes - bytes.get())))) {
      return POLL;
    }
    Leases.Batch batch = acquired.get(0);
    List<KeyRun> runs = new ArrayList<>();
    List<Job> batchable = new ArrayList<>();
    for (Leases.LeasedKey key : batch.keys()) {
      keeper.acquired(key.lease());
      messages.addAndGet(key.messages().size());
      key.messages().forEach(message -> bytes.addAndGet(message.message().size()));
      KeyRun run = new KeyRun(env, this, key);
      runs.add(run);
      batchable.addAll(run.batchable());
    }
    share = Math.max(1, Math.min(maxShare, 2 * batchable.size() / Math.max(1, runs.size())));
    admitter.admit(batchable, List.of());
    runs.forEach(KeyRun::next);
    return Objects.requireNonNullElse(batch.nextDue(), POLL);
  }
}
