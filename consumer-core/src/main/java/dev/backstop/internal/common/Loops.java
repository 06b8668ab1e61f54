package dev.backstop.internal.common;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pieces of work that each repeat, and that start and stop together. A loop has a thread of its own
 * while the consumer is awake, and a periodic job borrows one for each run.
 */
public final class Loops implements Service {
  private static final Logger log = LoggerFactory.getLogger(Loops.class);
  private static final long STOP_PATIENCE = TimeUnit.SECONDS.toNanos(2);

  private final Threads threads;
  private final Activity activity;
  private final NanoClock clock;
  private final List<Member> members = new ArrayList<>();
  private volatile boolean stopped;

  /** Work that waits for its own input. It must return within seconds when there is none. */
  @FunctionalInterface
  public interface Round {
    /** Does one round of work, or waits for some. */
    void run() throws InterruptedException;
  }

  /** Work that is done from time to time. */
  @FunctionalInterface
  public interface Periodic {
    /** Does it once, and says how long to wait before the next time. */
    Duration runOnce();
  }

  /** No loops yet. Add them all before starting. */
  public Loops(Threads threads, Activity activity, NanoClock clock) {
    this.threads = threads;
    this.activity = activity;
    this.clock = clock;
  }

  /** Loops that are always awake. */
  public Loops(Threads threads, NanoClock clock) {
    this(threads, new Activity(clock), clock);
  }

  /** Adds a thread that repeats the round while the consumer is awake. */
  public Loops add(String name, Round round) {
    members.add(new Loop(name, round));
    return this;
  }

  /** Adds a thread that does the job and sleeps, while the consumer is awake. */
  public Loops addWhileAwake(String name, Periodic job) {
    return add(name, () -> TimeUnit.NANOSECONDS.sleep(job.runOnce().toNanos()));
  }

  /** Adds a job that goes on while the consumer is idle. Its runs never overlap. */
  public Loops addPeriodic(String name, Periodic job) {
    members.add(new Scheduled(name, job));
    return this;
  }

  @Override
  public void start() {
    activity.onWake(this::resume);
    resume();
  }

  /** The name of a thread that has been in one round for longer than this. */
  public synchronized Optional<String> stuckFor(Duration limit) {
    return members.stream()
        .filter(each -> each.thread != null && clock.since(each.roundBegan).compareTo(limit) > 0)
        .map(each -> threads.nameOf(each.name))
        .findFirst();
  }

  /** Ends the work, waiting briefly for what is in a call. */
  @Override
  public synchronized void stop() {
    stopped = true;
    members.forEach(Member::cancel);
    long deadline = clock.now() + STOP_PATIENCE;
    try {
      while (members.stream().anyMatch(each -> each.thread != null) && deadline - clock.now() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - clock.now());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void resume() {
    if (!stopped) {
      members.forEach(Member::resume);
    }
  }

  /** Its {@code thread} changes only under the lock of the loops, so no wake-up or stop is lost. */
  private abstract class Member {
    final String name;
    @Nullable Thread thread;
    volatile long roundBegan;

    Member(String name) {
      this.name = name;
    }

    /** Makes sure that it is running or scheduled. */
    abstract void resume();

    void cancel() {
      if (thread != null) {
        thread.interrupt();
      }
    }

    final void runRound(Round round) {
      try {
        roundBegan = clock.now();
        round.run();
      } catch (InterruptedException | RuntimeException e) {
        if (!stopped) {
          throw e instanceof RuntimeException failure
              ? failure
              : new IllegalStateException(threads.nameOf(name) + " was interrupted", e);
        }
        log.debug("{} ended in the middle of a round", threads.nameOf(name), e);
      }
    }

    final void leaveThread() {
      synchronized (Loops.this) {
        if (Thread.currentThread().equals(thread)) {
          thread = null;
          Loops.this.notifyAll();
        }
      }
    }
  }

  private final class Loop extends Member {
    private final Round round;

    Loop(String name, Round round) {
      super(name);
      this.round = round;
    }

    @Override
    void resume() {
      if (thread == null) {
        Thread started = threads.forLoop(name, this::repeat);
        roundBegan = clock.now();
        started.start();
        thread = started;
      }
    }

    private void repeat() {
      try {
        while (!stopped && (activity.isAwake() || !retire())) {
          runRound(round);
        }
      } finally {
        leaveThread();
      }
    }

    private boolean retire() {
      synchronized (Loops.this) {
        boolean idle = !activity.isAwake();
        if (idle) {
          leaveThread();
        }
        return idle;
      }
    }
  }

  private final class Scheduled extends Member {
    private final Periodic job;
    private @Nullable Future<?> next;

    Scheduled(String name, Periodic job) {
      super(name);
      this.job = job;
    }

    @Override
    void resume() {
      if (next == null) {
        schedule(Duration.ZERO);
      }
    }

    @Override
    void cancel() {
      super.cancel();
      if (next != null) {
        next.cancel(false);
      }
    }

    private void schedule(Duration delay) {
      next = SharedScheduler.runAfter(delay, () -> threads.runBorrowed(name, this::run));
    }

    private void run() {
      synchronized (Loops.this) {
        if (stopped) {
          return;
        }
        roundBegan = clock.now();
        thread = Thread.currentThread();
      }
      try {
        runRound(() -> again(job.runOnce()));
      } finally {
        leaveThread();
      }
    }

    private void again(Duration delay) {
      synchronized (Loops.this) {
        if (!stopped) {
          schedule(delay);
        }
      }
    }
  }
}
