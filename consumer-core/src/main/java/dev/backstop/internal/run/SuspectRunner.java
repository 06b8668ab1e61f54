package dev.backstop.internal.run;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.rules.Ending;
import dev.backstop.internal.workers.JvmLock;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Leases;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Runs crash suspects one at a time, with no other handler or decoder running in this JVM. A death
 * then has only one suspect.
 */
public final class SuspectRunner {
  private static final Duration LONGEST_STAY = Duration.ofSeconds(1);
  // Decoding, admission, queueing for a connection, the handler, and the replay rule.
  private static final int TIMED_PHASES = 5;
  private static final Duration TIME_TO_COMMIT = Duration.ofSeconds(15);

  private final Leases leases;
  private final StoreHealth storeHealth;
  private final Pauses pauses;
  private final Duration longestRun;
  private final NanoClock clock;
  private final BlockingQueue<Suspect> waiting = new LinkedBlockingQueue<>();
  private final Map<Job, CountDownLatch> running = new ConcurrentHashMap<>();

  private record Suspect(Job job, Runnable start) {}

  /** A runner that keeps what it is given until {@link #runWaiting()} is called. */
  public SuspectRunner(
      Leases leases,
      StoreHealth storeHealth,
      Pauses pauses,
      Duration handlerTimeout,
      NanoClock clock) {
    this.leases = leases;
    this.storeHealth = storeHealth;
    this.pauses = pauses;
    this.longestRun = handlerTimeout.multipliedBy(TIMED_PHASES).plus(TIME_TO_COMMIT);
    this.clock = clock;
  }

  /** Runs suspects for about a second, or waits a second for one. For one thread. */
  public void runWaiting() throws InterruptedException {
    Suspect suspect = waiting.poll(1, TimeUnit.SECONDS);
    if (suspect == null) {
      return;
    }
    if (!pauses.mayRun()) {
      suspect.job().ended(Ending.ABANDONED);
      return;
    }
    JvmLock.lockAlone();
    try {
      long began = clock.now();
      while (suspect != null) {
        runAlone(suspect);
        // The next message of a key is submitted just as the last one ends.
        boolean stays = clock.since(began).compareTo(LONGEST_STAY) < 0;
        suspect = stays ? waiting.poll(1, TimeUnit.MILLISECONDS) : null;
      }
    } finally {
      JvmLock.unlockAlone();
    }
  }

  void submit(Job job, Runnable start) {
    waiting.add(new Suspect(job, start));
  }

  /** The job's outcome is durable, so a death from now on is not counted against it. */
  void ended(Job job) {
    CountDownLatch over = running.remove(job);
    if (over != null) {
      over.countDown();
    }
  }

  private void runAlone(Suspect suspect) throws InterruptedException {
    Job job = suspect.job();
    if (!(pauses.mayRun()
        && job.message() instanceof Inbound.Parked parked
        && storeHealth.ask(() -> leases.markAlone(parked)).orElse(false))) {
      job.ended(Ending.ABANDONED);
      return;
    }
    CountDownLatch over = new CountDownLatch(1);
    running.put(job, over);
    suspect.start().run();
    // Bounded, so that one consumer's outage does not stop the JVM's other consumers.
    over.await(longestRun.toNanos(), TimeUnit.NANOSECONDS);
  }
}
