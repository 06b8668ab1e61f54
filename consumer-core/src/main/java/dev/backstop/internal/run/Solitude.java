package dev.backstop.internal.run;

import static java.util.Objects.requireNonNull;

import dev.backstop.internal.common.Environment;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Runs struck messages one at a time, with no other handler or decoder running in this JVM. A death
 * then has only one suspect.
 */
final class Solitude {
  private static final int EVERYONE = Integer.MAX_VALUE;
  private static final Semaphore JVM = new Semaphore(EVERYONE, true);
  private static final long LONGEST_STAY = TimeUnit.SECONDS.toNanos(1);
  // Decoding, admission, queueing for a connection, the handler, and the replay rule.
  private static final int TIMED_PHASES = 5;
  private static final Duration TIME_TO_COMMIT = Duration.ofSeconds(15);

  private final Environment env;
  private final Consumer<Job> start;
  private final BlockingQueue<Job> waiting = new LinkedBlockingQueue<>();
  private final Map<Job, CountDownLatch> running = new ConcurrentHashMap<>();

  Solitude(Environment env, Consumer<Job> start) {
    this.env = env;
    this.start = start;
    env.threads().loop("alone", this::runWaiting);
  }

  static void enter() {
    JVM.acquireUninterruptibly();
  }

  static void leave() {
    JVM.release();
  }

  void submit(Job job) {
    waiting.add(job);
  }

  /** The job's outcome is durable, so a death from now on is not counted against it. */
  void ended(Job job) {
    CountDownLatch over = running.remove(job);
    if (over != null) {
      over.countDown();
    }
  }

  private void runWaiting() throws InterruptedException {
    Job job = waiting.poll(1, TimeUnit.SECONDS);
    if (job == null) {
      return;
    }
    if (!env.brakes().mayRun()) {
      job.ended(Job.Ending.ABANDONED);
      return;
    }
    JVM.acquire(EVERYONE);
    try {
      long leaveAt = System.nanoTime() + LONGEST_STAY;
      while (job != null) {
        runAlone(job);
        // The next message of a key is submitted just as the last one ends.
        job = System.nanoTime() - leaveAt < 0 ? waiting.poll(1, TimeUnit.MILLISECONDS) : null;
      }
    } finally {
      JVM.release(EVERYONE);
    }
  }

  private void runAlone(Job job) throws InterruptedException {
    AtomicBoolean marked = new AtomicBoolean();
    if (env.brakes().mayRun()) {
      env.storeHealth()
          .attempt(() -> marked.set(env.store().leases().markAlone(requireNonNull(job.parked()))));
    }
    if (!marked.get()) {
      job.ended(Job.Ending.ABANDONED);
      return;
    }
    CountDownLatch over = new CountDownLatch(1);
    running.put(job, over);
    start.accept(job);
    // Bounded, so that one consumer's outage does not stop the JVM's other consumers.
    Duration attempt = env.settings().registration().handlerTimeout().multipliedBy(TIMED_PHASES);
    over.await(attempt.plus(TIME_TO_COMMIT).toNanos(), TimeUnit.NANOSECONDS);
  }
}
