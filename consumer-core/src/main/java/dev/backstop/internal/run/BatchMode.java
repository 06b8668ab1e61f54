package dev.backstop.internal.run;

import dev.backstop.internal.rules.Batch;
import dev.backstop.internal.rules.BatchKind;
import dev.backstop.internal.workers.Deadline;
import dev.backstop.internal.workers.Task;
import java.time.Duration;

/** What a {@link Batcher} forms its batches for: a batch handler, or shared transactions. */
public interface BatchMode {
  /** What the attempts of single messages use. */
  Attempt.Factory attempts();

  /** The most messages for the handler in a batch of this kind that starts now. */
  int maxSize(BatchKind kind);

  /** How long a batch of this kind that is not full waits for more. */
  Duration maxWait(BatchKind kind);

  /** Hears that a message has an attempt to itself. */
  void runsAlone();

  /** The attempt of a batch that has more than one entry. */
  Run attemptOf(Batch<Job> batch, Runner runner, Deadline deadline);

  /** An attempt that has its thread. The methods are those of {@link Task}. */
  interface Run {
    /** Runs it. */
    void run(Deadline deadline);

    /** Ends it from the watchdog's thread. */
    void timedOut(StackTraceElement[] where);
  }
}
