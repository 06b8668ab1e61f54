package dev.backstop.internal.run;

import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.rules.Ending;
import dev.backstop.internal.workers.JvmLock;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a consumer's crash suspects one at a time, so that a death strikes only one of them. */
public final class SuspectRunner {
  private static final Logger log = LoggerFactory.getLogger(SuspectRunner.class);

  // Marking, decoding, admission, queueing for a connection, the handler, and the replay rule.
  private static final int TIMED_PHASES = 6;
  private static final Duration TIME_TO_COMMIT = Duration.ofSeconds(15);
  private static final long ROUND_MILLIS = 200;

  private final String consumer;
  private final Pauses pauses;
  private final Duration longestRun;
  private final BlockingQueue<Suspect> waiting = new LinkedBlockingQueue<>();
  private volatile @Nullable Suspect running;

  private record Suspect(Job job, Runnable start, boolean alone, CountDownLatch over) {}

  /** A runner that keeps what it is given until {@link #runWaiting()} is called. */
  public SuspectRunner(String consumer, Pauses pauses, Duration handlerTimeout) {
    this.consumer = consumer;
    this.pauses = pauses;
    this.longestRun = handlerTimeout.multipliedBy(TIMED_PHASES).plus(TIME_TO_COMMIT);
  }

  /** Starts the next suspect if none is running, or waits a moment. For one thread. */
  public void runWaiting() throws InterruptedException {
    Suspect current = running;
    if (current != null && !current.over().await(ROUND_MILLIS, TimeUnit.MILLISECONDS)) {
      while (!pauses.mayRun() && !waiting.isEmpty()) {
        waiting.remove().job().ended(Ending.ABANDONED);
      }
      return;
    }
    running = null;
    Suspect next = waiting.poll(1, TimeUnit.SECONDS);
    if (next == null) {
      return;
    } else if (!pauses.mayRun()) {
      next.job().ended(Ending.ABANDONED);
      return;
    }
    running = next;
    log.info(
        "{}: running {}, which was running in {} crash(es)",
        consumer,
        next.job().message().message().origin(),
        next.job().message().history().strikes());
    if (next.alone()) {
      runAlone(next);
    } else {
      next.start().run();
    }
  }

  /** How suspects hold this consumer up, or null. */
  public @Nullable String slowedBecause() {
    String jvm = JvmLock.takenBecause();
    int suspects = waiting.size() + (running == null ? 0 : 1);
    return jvm != null || suspects == 0
        ? jvm
        : suspects + " crash suspect(s) run one at a time, and their keys wait for them";
  }

  /** Queues a job to run beside messages that are no suspects. */
  void submit(Job job, Runnable start) {
    waiting.add(new Suspect(job, start, false, new CountDownLatch(1)));
  }

  /** Queues a job to run with no other handler or decoder running in this JVM. */
  void submitAlone(Job job, Runnable start) {
    waiting.add(new Suspect(job, start, true, new CountDownLatch(1)));
  }

  /** The job's outcome is durable, so a death from now on is not counted against it. */
  void ended(Job job) {
    Suspect current = running;
    if (current != null && current.job().equals(job)) {
      current.over().countDown();
    }
  }

  private void runAlone(Suspect suspect) throws InterruptedException {
    JvmLock.lockAlone(consumer);
    try {
      suspect.start().run();
      // Bounded, so that one consumer's outage does not stop the JVM's other consumers.
      suspect.over().await(longestRun.toNanos(), TimeUnit.NANOSECONDS);
    } finally {
      JvmLock.unlockAlone();
    }
  }
}
