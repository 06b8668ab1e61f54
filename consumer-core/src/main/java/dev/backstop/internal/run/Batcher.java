package dev.backstop.internal.run;

import dev.backstop.internal.common.Alarm;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.rules.Batch;
import dev.backstop.internal.rules.BatchKind;
import dev.backstop.internal.workers.Deadline;
import dev.backstop.internal.workers.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps started jobs until there are enough for a batch, or the oldest has waited long enough. It
 * then asks for a thread, and forms the batch only when it has one, so that batches grow while the
 * handlers are busy. Thread-safe.
 */
public final class Batcher implements Dispatch {
  private static final Duration SWEEP = Duration.ofMillis(25);
  private static final Duration SHORTEST_ROUND = Duration.ofMillis(1);
  private static final Duration IDLE_ROUND = Duration.ofSeconds(1);

  private final BatchMode mode;
  private final Attempt.Factory attempts;
  private final HandlerThreads handlers;

  private final boolean hasReplayRule;
  private final NanoClock clock;
  private final Alarm changed;
  private final ReentrantLock lock = new ReentrantLock();
  private final Map<BatchKind, Waiting> byKind = new LinkedHashMap<>();
  private final AtomicInteger arriving = new AtomicInteger();

  private long sweptAt;
  // Whether its thread sleeps for longer than abandoned leaders should wait.
  private boolean idling = true;

  /** The leaders that wait for a batch of one kind, each with the time at which it came. */
  private static final class Waiting {
    final Map<Job, Long> leaders = new LinkedHashMap<>();
    final Runner runner;
    boolean wantsThread;

    Waiting(Runner runner) {
      this.runner = runner;
    }
  }

  /** A batcher that needs a thread to call {@link #startDue()}. */
  public Batcher(BatchMode mode, HandlerThreads handlers, boolean hasReplayRule, NanoClock clock) {
    this.mode = mode;
    this.attempts = mode.attempts();
    this.handlers = handlers;
    this.hasReplayRule = hasReplayRule;
    this.clock = clock;
    this.changed = new Alarm(clock);

    this.sweptAt = clock.now();
  }

  @Override
  public void submit(Job job, Runner runner) {
    BatchKind kind = BatchKind.of(job.turn(), hasReplayRule).orElse(null);
    if (kind == null || mode.maxSize(kind) == 1) {
      handlers.submit(job, alone(job, runner));
      return;
    }
    lock.lock();
    try {
      byKind.computeIfAbsent(kind, unused -> new Waiting(runner)).leaders.put(job, clock.now());
    } finally {
      lock.unlock();
    }
    if (arriving.get() == 0) {
      startUnwaiting();
    }
  }

  @Override
  public void together(Runnable arrivals) {
    arriving.incrementAndGet();
    try {
      arrivals.run();
    } finally {
      arriving.decrementAndGet();
      startUnwaiting();
    }
  }

  /**
   * Asks for threads for the batches that are due, and sleeps until more may be. For one thread.
   */
  public void startDue() throws InterruptedException {
    List<Runnable> abandoned = new ArrayList<>();
    Duration sleep = IDLE_ROUND;
    lock.lock();
    try {
      sweepIfDue(abandoned);
      byKind.values().removeIf(waiting -> waiting.leaders.isEmpty() && !waiting.wantsThread);
      idling = byKind.isEmpty();
      for (Map.Entry<BatchKind, Waiting> each : byKind.entrySet()) {
        sleep = Collections.min(List.of(sleep, SWEEP, startIfDue(each.getKey(), each.getValue())));
      }
    } finally {
      lock.unlock();
    }
    abandoned.forEach(Runnable::run);
    // Each look may walk a whole batch, so a steady trickle must not cause one for each message.
    TimeUnit.NANOSECONDS.sleep(SHORTEST_ROUND.toNanos());
    changed.sleep(sleep.minus(SHORTEST_ROUND));
  }

  /**
   * Asks for threads for the batches that wait for no others, and leaves the rest to its thread.
   */
  private void startUnwaiting() {
    boolean someWait = false;
    lock.lock();
    try {
      for (Map.Entry<BatchKind, Waiting> each : byKind.entrySet()) {
        Waiting waiting = each.getValue();
        if (waiting.wantsThread || waiting.leaders.isEmpty()) {
          continue;
        }
        if (mode.maxWait(each.getKey()).isZero()) {
          askForThread(each.getKey(), waiting);
        } else {
          someWait = true;
        }
      }
      someWait |= idling && !byKind.isEmpty();
    } finally {
      lock.unlock();
    }
    if (someWait) {
      changed.ring();
    }
  }

  private void askForThread(BatchKind kind, Waiting waiting) {
    waiting.wantsThread = true;
    handlers.shared().submit(new Start(kind, waiting), kind.parked());
  }

  /** Gives the time until it should look again. */
  private Duration startIfDue(BatchKind kind, Waiting waiting) {
    if (waiting.wantsThread) {
      return SWEEP;
    }
    Duration left =
        mode.maxWait(kind).minus(clock.since(waiting.leaders.values().iterator().next()));
    boolean waited = left.compareTo(Duration.ZERO) <= 0;
    if ((!waited || arriving.get() > 0) && !choose(kind, waiting).isFull()) {
      return waited ? SWEEP : left;
    }
    askForThread(kind, waiting);
    return SWEEP;
  }

  private void sweepIfDue(List<Runnable> abandoned) {
    if (clock.since(sweptAt).compareTo(SWEEP) < 0) {
      return;
    }
    sweptAt = clock.now();
    for (Waiting waiting : byKind.values()) {
      for (Job job : waiting.leaders.keySet().stream().filter(attempts::abandons).toList()) {
        waiting.leaders.remove(job);
        abandoned.add(() -> waiting.runner.abandon(job));
      }
    }
  }

  /** Takes key after key whole, so that batches which run side by side share out the keys. */
  private Batch<Job> choose(BatchKind kind, Waiting waiting) {
    Batch<Job> batch = new Batch<>(kind, mode.maxSize(kind), hasReplayRule);
    Predicate<Job> take =
        job ->
            !attempts.abandons(job) && batch.offer(job, job.turn(), waiting.runner.firstStep(job));

    for (Iterator<Job> leaders = waiting.leaders.keySet().iterator();
        leaders.hasNext() && !batch.isFull(); ) {
      Job leader = leaders.next();
      if (!batch.hasKeyOf(leader.turn()) && take.test(leader)) {
        leader.offerFollowers(
            follower -> {
              follower.behindDeadLetter = leader.behindDeadLetter;
              return take.test(follower);
            });
      }
    }
    return batch;
  }

  private Batch<Job> take(BatchKind kind, Waiting waiting) {
    lock.lock();
    try {
      Batch<Job> batch = choose(kind, waiting);
      batch.keys().forEach(ofKey -> waiting.leaders.remove(ofKey.get(0).member()));
      waiting.wantsThread = false;
      return batch;
    } finally {
      lock.unlock();
    }
  }

  private void threadCame(Waiting waiting) {
    lock.lock();
    try {
      waiting.wantsThread = false;
    } finally {
      lock.unlock();
    }
    startUnwaiting();
  }

  private Attempt alone(Job job, Runner runner) {
    mode.runsAlone();
    return attempts.of(job, runner);
  }

  /** Forms a batch on the thread that it is given, and runs it. */
  private final class Start implements Task {
    private final BatchKind kind;
    private final Waiting waiting;
    private @Nullable Consumer<StackTraceElement[]> onTimeout;
    private boolean timedOut;

    Start(BatchKind kind, Waiting waiting) {
      this.kind = kind;
      this.waiting = waiting;
    }

    @Override
    public void run(Deadline deadline) {
      form(deadline).accept(deadline);
    }

    @Override
    public void timedOut(StackTraceElement[] where) {
      Consumer<StackTraceElement[]> formed;
      synchronized (this) {
        timedOut = true;
        formed = onTimeout;
      }
      if (formed == null) {
        threadCame(waiting);
      } else {
        formed.accept(where);
      }
    }

    @Override
    public boolean abandoned() {
      return false; // it holds no job yet
    }

    @Override
    public void abandon() {
      threadCame(waiting);
    }

    /** Under this lock, so that a timeout finds the jobs either waiting or in an attempt. */
    private synchronized Consumer<Deadline> form(Deadline deadline) {
      Batch<Job> batch = timedOut ? null : take(kind, waiting);
      if (batch == null || batch.entries() == 0) {
        onTimeout = where -> {};
        return unused -> {}; // leaders that were refused wait for the sweep
      }
      startUnwaiting();
      BatchMode.Run attempt =
          batch.entries() == 1
              ? alone(batch.keys().iterator().next().get(0).member(), waiting.runner)
              : mode.attemptOf(batch, waiting.runner, deadline);
      onTimeout = attempt::timedOut;
      return attempt::run;
    }
  }
}
