package dev.backstop.internal.commit;

import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A few threads for what went wrong in a group. They exist only while there is such work. */
final class SideThreads {
  private static final int SIZE = 3;
  private static final long IDLE_SECONDS = 10;
  private static final long STOP_SECONDS = 2;

  private final ThreadPoolExecutor pool;

  SideThreads(Threads threads, String name) {
    AtomicInteger started = new AtomicInteger();
    this.pool =
        new ThreadPoolExecutor(
            SIZE,
            SIZE,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            body -> threads.forUserCode(name + "-" + started.incrementAndGet(), body),
            new ThreadPoolExecutor.DiscardPolicy());
    pool.allowCoreThreadTimeOut(true);
  }

  /** What the work throws stops the consumer, unless it is stopping anyway. */
  void run(Loops.Round work) {
    pool.execute(
        () -> {
          try {
            work.run();
          } catch (InterruptedException | RuntimeException e) {
            if (!pool.isShutdown()) {
              throw e instanceof RuntimeException failure
                  ? failure
                  : new IllegalStateException("a committing thread was interrupted", e);
            }
          }
        });
  }

  void runAfter(Duration delay, Loops.Round work) {
    CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
        .execute(() -> run(work));
  }

  /** Drops the waiting work, whose messages have not been acknowledged. */
  void stop() {
    pool.shutdownNow();
    try {
      pool.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
