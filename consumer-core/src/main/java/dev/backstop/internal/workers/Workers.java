package dev.backstop.internal.workers;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Threads that run user code under a timeout. A thread may ignore interruption, so one that
 * overruns is abandoned and replaced. Threads start as tasks need them, and end when none has.
 */
public final class Workers {
  private static final int LIVE_TURNS_PER_PARKED = 3;
  private static final long LONGEST_IDLE = TimeUnit.SECONDS.toNanos(5);

  private final Threads threads;
  private final String name;
  private final int size;
  private final long timeout;
  private final Gate gate;
  private final boolean sharesJvm;
  private final NanoClock clock;
  private final AtomicInteger abandonedThreads = new AtomicInteger();
  private final Set<Worker> workers = ConcurrentHashMap.newKeySet();

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition work = lock.newCondition();
  private final Deque<Task> live = new ArrayDeque<>();
  private final Deque<Task> parked = new ArrayDeque<>();
  private int liveTurns;
  private int idle;
  private int started;
  private boolean waking;
  private boolean closed;

  /** {@code sharesJvm} is false for the thread of a message that has the JVM to itself. */
  public Workers(
      Threads threads,
      String name,
      int size,
      Duration timeout,
      Gate gate,
      boolean sharesJvm,
      NanoClock clock) {
    this.clock = clock;
    this.threads = threads;
    this.name = name;
    this.size = size;
    this.timeout = timeout.toNanos();
    this.gate = gate;
    this.sharesJvm = sharesJvm;
  }

  /** Queues a task. Those of live messages go first, but never starve those of parked ones. */
  public void submit(Task task, boolean isParked) {
    lock.lock();
    try {
      (isParked ? parked : live).add(task);
      wakeOne();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Times out what has overrun, and looks again whether waiting tasks may start.
   *
   * @param stalled nanoseconds for which the whole process stood still, which no task pays for
   */
  void watch(long stalled) {
    long now = clock.now();
    for (Worker worker : workers) {
      Running running = worker.running;
      if (running != null) {
        if (stalled > 0) {
          running.deadline().extend(Math.min(stalled, Math.max(0, now - running.began())));
        }
        if (running.deadline().expire(now)) {
          replace(worker, running.task());
        }
      }
    }
    lock.lock();
    try {
      wakeOne();
    } finally {
      lock.unlock();
    }
  }

  /** Drops the waiting tasks that should no longer be started. */
  public void sweep() {
    List<Task> dropped = new ArrayList<>();
    lock.lock();
    try {
      for (Deque<Task> queue : List.of(live, parked)) {
        for (int left = queue.size(); left > 0; left--) {
          Task task = queue.remove();
          (task.abandoned() ? dropped : queue).add(task);
        }
      }
    } finally {
      lock.unlock();
    }
    dropped.forEach(Task::abandon);
  }

  /** How many threads overran and have still not returned. */
  int abandonedThreads() {
    return abandonedThreads.get();
  }

  /** Ends the threads, revoking whatever still runs. */
  public void close() {
    lock.lock();
    try {
      closed = true;
      work.signalAll();
    } finally {
      lock.unlock();
    }
    for (Worker worker : workers) {
      Running running = worker.running;
      if (running != null && running.deadline().expire(clock.now() + 3 * timeout)) {
        replace(worker, running.task());
      }
    }
  }

  private void replace(Worker worker, Task task) {
    StackTraceElement[] where = worker.thread.getStackTrace();
    abandonedThreads.incrementAndGet();
    workers.remove(worker);
    task.timedOut(where);
    worker.thread.interrupt();
    leaveJvm();
  }

  /** One wake-up at a time, passed on by whoever finds more work: quick tasks need few threads. */
  private void wakeOne() {
    if (waking || closed || (live.isEmpty() && parked.isEmpty())) {
      return;
    }
    if (idle > 0) {
      waking = true;
      work.signal();
    } else if (workers.size() < size) {
      waking = true;
      Worker worker = new Worker(name + "-" + ++started);
      workers.add(worker);
      worker.thread.start();
    }
  }

  private @Nullable Task take(Worker worker, boolean justStarted) {
    lock.lock();
    try {
      waking &= !justStarted;
      boolean unneeded = false;
      while (!closed) {
        boolean liveWaits = !live.isEmpty() && gate.opensForLive();
        if ((liveWaits || !parked.isEmpty()) && gate.opens()) {
          Task task = next(liveWaits);
          wakeOne();
          return task;
        }
        if (unneeded) {
          break;
        }
        idle++;
        unneeded = !awaitSignal();
        idle--;
        waking = false;
      }
      workers.remove(worker);
      return null;
    } finally {
      lock.unlock();
    }
  }

  @SuppressWarnings("WaitNotInLoop") // the caller loops
  private boolean awaitSignal() {
    try {
      return work.await(LONGEST_IDLE, TimeUnit.NANOSECONDS);
    } catch (InterruptedException leftByTheLastTask) {
      return true;
    }
  }

  private Task next(boolean liveWaits) {
    if (parked.isEmpty() || (liveWaits && ++liveTurns <= LIVE_TURNS_PER_PARKED)) {
      return live.remove();
    }
    liveTurns = 0;
    return parked.remove();
  }

  private void leaveJvm() {
    if (sharesJvm) {
      JvmLock.unlockShared();
    }
  }

  private record Running(Task task, Deadline deadline, long began) {}

  private final class Worker {
    final Thread thread;
    volatile @Nullable Running running;

    Worker(String threadName) {
      this.thread = threads.forPool(size, threadName, this::work);
    }

    private void work() {
      boolean goesOn = runNext(true);
      while (goesOn) {
        goesOn = runNext(false);
      }
    }

    /** A method of its own, so that a waiting thread does not keep its last task in memory. */
    private boolean runNext(boolean justStarted) {
      Task task = take(this, justStarted);
      if (task == null) {
        return false;
      }
      boolean inTime = runInTime(task);
      if (!inTime) {
        abandonedThreads.decrementAndGet();
      }
      return inTime;
    }

    private boolean runInTime(Task task) {
      if (sharesJvm) {
        JvmLock.lockShared();
      }
      Deadline deadline = new Deadline(timeout, clock);
      try {
        Thread.interrupted(); // the last task may have left its flag set
        if (task.abandoned()) {
          task.abandon();
        } else {
          running = new Running(task, deadline, clock.now());
          task.run(deadline);
        }
      } finally {
        running = null;
        if (deadline.finish()) {
          leaveJvm();
        }
      }
      return deadline.finish();
    }
  }
}
