package dev.backstop.internal.common;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The memory that attempts' queued writes and published messages take until they commit. They may
 * have half of {@code maxInFlightBytes}, and a handler that wants more waits. Thread-safe.
 *
 * <p>The waiting handlers may themselves hold all of it. So one attempt at a time may overdraw,
 * which is why a single attempt has a limit too.
 */
public final class QueuedBytes {
  // Room for a payload of the default maxMessageBytes, however low the bound is set.
  private static final long LOWEST_ATTEMPT_LIMIT = 32L << 20;
  // An attempt with less is never held up, and costs two atomic additions.
  private static final long STEP = 1 << 10;

  private final long limit;
  private final AtomicLong used = new AtomicLong();
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition freed = lock.newCondition();
  private final AtomicReference<@Nullable Share> overdrawn = new AtomicReference<>();
  private final AtomicInteger waiting = new AtomicInteger();
  private final NanoClock clock;
  private volatile long lastWait;

  /** For a consumer with this {@code maxInFlightBytes}. */
  public QueuedBytes(long maxInFlightBytes, NanoClock clock) {
    this.clock = clock;
    this.lastWait = clock.now() - TimeUnit.HOURS.toNanos(1);
    this.limit = Math.max(1, maxInFlightBytes / 2);
  }

  /** How many bytes are queued. */
  public long used() {
    return used.get();
  }

  /** How many bytes one attempt may queue. */
  public long attemptLimit() {
    return Math.max(LOWEST_ATTEMPT_LIMIT, limit);
  }

  /** The clock's reading when a handler last had to wait. */
  public long lastWait() {
    return lastWait;
  }

  /** A new attempt's part, which is empty. */
  public Share newShare() {
    return new Share();
  }

  /** What one attempt holds. Any thread may close it; only one at a time may do the rest. */
  public final class Share implements AutoCloseable {
    private static final long CLOSED = -1;

    private final AtomicLong counted = new AtomicLong();
    private long uncounted;

    private Share() {}

    /** Adds the bytes if there is room for them. */
    public boolean tryAdd(long bytes) {
      if (uncounted + bytes < STEP) {
        uncounted += bytes;
        return true;
      }
      // One at a time, or every handler could find the same room.
      lock.lock();
      try {
        boolean room = hasRoom(bytes) || overdraw(bytes);
        if (room) {
          addAnyway(bytes);
        }
        return room;
      } finally {
        lock.unlock();
      }
    }

    /** Adds the bytes of an attempt that must not wait. */
    public void addAnyway(long bytes) {
      uncounted += bytes;
      if (uncounted >= STEP) {
        countAll();
      }
    }

    /** Counts the last few bytes, which are otherwise gathered first. */
    public void countAll() {
      long bytes = uncounted;
      uncounted = 0;
      if (counted.getAndUpdate(held -> held == CLOSED ? CLOSED : held + bytes) != CLOSED) {
        used.addAndGet(bytes);
      }
    }

    /** Gives back what it holds. What is added later does not count. */
    @Override
    public void close() {
      long held = counted.getAndSet(CLOSED);
      if (held > 0) {
        used.addAndGet(-held);
      }
      overdrawn.compareAndSet(this, null);
      if (waiting.get() > 0) {
        lock.lock();
        try {
          freed.signalAll();
        } finally {
          lock.unlock();
        }
      }
    }

    /** The last quarter is for attempts that have begun, so that they finish and give it back. */
    private boolean hasRoom(long bytes) {
      long room = counted.get() == 0 ? limit - limit / 4 : limit;
      return used.get() + bytes <= room || overdrawn.get() == this;
    }

    /** An attempt that holds nothing overdraws only for a write that may never fit otherwise. */
    private boolean overdraw(long bytes) {
      boolean needed = counted.get() > 0 || bytes > limit / 4;
      if (needed && overdrawn.compareAndSet(null, this)) {
        if (counted.get() == CLOSED) {
          overdrawn.compareAndSet(this, null); // it timed out meanwhile
        }
        return true;
      }
      return false;
    }

    /** Adds the bytes, unless there is no room for them within this time. */
    public boolean add(long bytes, Duration patience) throws InterruptedException {
      waiting.incrementAndGet();
      lock.lock();
      try {
        long left = patience.toNanos();
        while (!tryAdd(bytes)) {
          if (left <= 0) {
            return false;
          }
          lastWait = clock.now();
          left = freed.awaitNanos(left);
        }
        return true;
      } finally {
        lock.unlock();
        waiting.decrementAndGet();
      }
    }
  }
}
