package dev.backstop.internal.common;

import java.time.Duration;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** Lets one thread sleep until the earliest time that anyone has asked for. */
public final class Alarm {
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final NanoClock clock;
  private boolean set;
  private long ringsAt;

  /** An alarm that is not set. */
  public Alarm(NanoClock clock) {
    this.clock = clock;
  }

  /** Wakes the sleeper after this delay, unless something wakes it sooner. */
  public void ringIn(Duration delay) {
    long at = clock.now() + delay.toNanos();
    lock.lock();
    try {
      if (!set || at - ringsAt < 0) {
        set = true;
        ringsAt = at;
        changed.signal();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Wakes the sleeper now, or ends its next sleep at once. */
  public void ring() {
    ringIn(Duration.ZERO);
  }

  /** Sleeps until the alarm rings, but no longer than this. */
  public void sleep(Duration atMost) throws InterruptedException {
    ringIn(atMost);
    lock.lockInterruptibly();
    try {
      while (ringsAt - clock.now() > 0) {
        changed.awaitNanos(ringsAt - clock.now());
      }
      set = false;
    } finally {
      lock.unlock();
    }
  }
}
