package dev.backstop.internal.effects;

import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One run of a user's call, on a thread that the handler can walk away from. */
final class CallTask<R extends @Nullable Object> {
  private final Callable<R> call;
  private final CountDownLatch ended = new CountDownLatch(1);
  private @Nullable Thread thread;
  private boolean cancelled;
  private @Nullable R result;
  private @Nullable Throwable failure;

  CallTask(Callable<R> call) {
    this.call = call;
  }

  /** Runs the call here, keeping its bulkhead slot for as long as it really runs. */
  void run(Bulkhead bulkhead) {
    try {
      synchronized (this) {
        if (cancelled) {
          throw new NotStartedException();
        }
        thread = Thread.currentThread();
      }
      result = call.call();
    } catch (Throwable e) {
      failure = e;
    } finally {
      synchronized (this) {
        thread = null;
        Thread.interrupted(); // it was meant for the call, not for what this thread does next
      }
      bulkhead.release(failure == null);
      ended.countDown();
    }
  }

  /** Whether the call ended within the time. */
  boolean await(long nanos) throws InterruptedException {
    return ended.await(nanos, TimeUnit.NANOSECONDS);
  }

  /** Interrupts the call if it is running, and stops it from starting otherwise. */
  synchronized void cancel() {
    cancelled = true;
    if (thread != null) {
      thread.interrupt();
    }
  }

  /** What the ended call threw, if anything. */
  @Nullable Throwable failure() {
    return failure;
  }

  /** What the ended call returned. */
  @SuppressWarnings("NullAway") // null only if the call returned it, and then R allows it
  R result() {
    return result;
  }

  /** The user's code never ran. */
  static final class NotStartedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    NotStartedException() {
      super("the call was not started in time");
    }
  }
}
