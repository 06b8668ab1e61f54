package dev.backstop.internal.common;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Threads that each repeat one piece of work, and that start and stop together. */
public final class Loops implements Service {
  private static final Logger log = LoggerFactory.getLogger(Loops.class);
  private static final long STOP_PATIENCE = TimeUnit.SECONDS.toNanos(2);

  private final Threads threads;
  private final NanoClock clock;
  private final List<Loop> loops = new ArrayList<>();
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
  public Loops(Threads threads, NanoClock clock) {
    this.threads = threads;
    this.clock = clock;
  }

  /** Adds a thread that repeats the round. */
  public Loops add(String name, Round round) {
    loops.add(new Loop(name, round));
    return this;
  }

  /** Adds a thread that does the job and sleeps. */
  public Loops addPeriodic(String name, Periodic job) {
    return add(name, () -> TimeUnit.NANOSECONDS.sleep(job.runOnce().toNanos()));
  }

  @Override
  public void start() {
    for (Loop loop : loops) {
      loop.roundBegan = clock.now();
      loop.thread.start();
    }
  }

  /** The name of a thread that has been in one round for longer than this. */
  public Optional<String> stuckFor(Duration limit) {
    return loops.stream()
        .filter(loop -> loop.thread.isAlive() && clock.since(loop.roundBegan).compareTo(limit) > 0)
        .map(loop -> loop.thread.getName())
        .findFirst();
  }

  /** Ends the threads, waiting briefly for those that are in a call. */
  @Override
  public void stop() {
    stopped = true;
    loops.forEach(loop -> loop.thread.interrupt());
    long deadline = clock.now() + STOP_PATIENCE;
    try {
      for (Loop loop : loops) {
        TimeUnit.NANOSECONDS.timedJoin(loop.thread, deadline - clock.now());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private final class Loop {
    final Thread thread;
    volatile long roundBegan;

    Loop(String name, Round round) {
      this.thread = threads.forLoop(name, () -> repeat(round));
    }

    private void repeat(Round round) {
      try {
        while (!stopped) {
          roundBegan = clock.now();
          round.run();
        }
      } catch (InterruptedException | RuntimeException e) {
        if (!stopped) {
          throw e instanceof RuntimeException failure
              ? failure
              : new IllegalStateException(thread.getName() + " was interrupted", e);
        }
        log.debug("{} ended in the middle of a round", thread.getName(), e);
      }
    }
  }
}
