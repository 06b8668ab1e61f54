package dev.backstop.internal.effects;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Limits how many callers are inside at once. A caller waits for a place only while those inside
 * make progress. When they hang, waiting would tie up more threads, so it is refused at once.
 */
final class Bulkhead {
  private final int size;
  private final Semaphore free;
  private volatile long progressAt;

  Bulkhead(int size) {
    this.size = size;
    this.free = new Semaphore(size, true);
  }

  boolean take(long patienceNanos) throws InterruptedException {
    long now = System.nanoTime();
    if (isEmpty()) {
      progressAt = now;
    }
    boolean stalled = now - progressAt > patienceNanos;
    return free.tryAcquire(stalled ? 0 : patienceNanos, TimeUnit.NANOSECONDS);
  }

  void release(boolean succeeded) {
    if (succeeded) {
      progressAt = System.nanoTime();
    }
    free.release();
  }

  boolean isEmpty() {
    return free.availablePermits() == size;
  }
}
