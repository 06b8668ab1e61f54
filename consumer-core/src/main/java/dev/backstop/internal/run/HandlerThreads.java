package dev.backstop.internal.run;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Threads;
import dev.backstop.internal.rules.CrashSuspects;
import dev.backstop.internal.workers.Gate;
import dev.backstop.internal.workers.Task;
import dev.backstop.internal.workers.Workers;
import dev.backstop.spi.Inbound;
import java.time.Duration;

/**
 * The threads that run handlers.
 *
 * @param shared for all other messages
 * @param alone for the suspect that has the JVM to itself
 */
public record HandlerThreads(Workers shared, Workers alone) {
  /** Threads that start on demand. */
  public HandlerThreads(
      Threads threads, int concurrency, Duration timeout, Gate gate, NanoClock clock) {
    this(
        new Workers(threads, "handler", concurrency, timeout, gate, true, clock),
        new Workers(threads, "handler-alone", 1, timeout, Gate.OPEN, false, clock));
  }

  /** Drops the waiting tasks that should no longer be started. */
  public void sweep() {
    shared.sweep();
    alone.sweep();
  }

  void submit(Job job, Task task) {
    Inbound message = job.message();
    (CrashSuspects.mustRunAlone(message) ? alone : shared)
        .submit(task, message instanceof Inbound.Parked);
  }
}
