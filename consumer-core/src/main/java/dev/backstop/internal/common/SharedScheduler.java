package dev.backstop.internal.common;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs the periodic jobs of every consumer in this JVM. A job never waits for a thread, so one
 * consumer's hanging store delays no other's heartbeat. With no consumer left, no thread is.
 */
final class SharedScheduler {
  private static final long IDLE_SECONDS = 2;
  private static final ScheduledThreadPoolExecutor TIMER = timer();
  private static final Executor JOBS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          body -> daemon(body, "backstop-upkeep"));

  private SharedScheduler() {}

  /** Cancelling the result drops a job that has not been given a thread yet. */
  static Future<?> runAfter(Duration delay, Runnable job) {
    return TIMER.schedule(() -> handOver(job), delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  private static void handOver(Runnable job) {
    try {
      JOBS.execute(job);
    } catch (OutOfMemoryError noThread) {
      job.run(); // The timer would swallow this, and the job would never run again.
    }
  }

  private static ScheduledThreadPoolExecutor timer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(1, body -> daemon(body, "backstop-timer"));
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  /** It outlives the consumer that happens to start it, and so inherits nothing. */
  private static Thread daemon(Runnable body, String name) {
    Thread thread = new Thread(null, body, name, 0, false);
    thread.setContextClassLoader(SharedScheduler.class.getClassLoader());
    thread.setDaemon(true);
    return thread;
  }
}
