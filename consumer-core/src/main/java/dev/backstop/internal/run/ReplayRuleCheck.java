package dev.backstop.internal.run;

import dev.backstop.internal.workers.Deadline;
import dev.backstop.internal.workers.Task;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Asks the replay rule about a message that failed. It is user code, so it runs under a timeout.
 */
record ReplayRuleCheck(
    Job job, Decoded<?> decoded, Consumer<Optional<String>> then, Runnable otherwise)
    implements Task {
  @Override
  public void run(Deadline deadline) {
    Optional<String> objection = decoded.objection();
    if (deadline.finish()) {
      then.accept(objection);
    }
  }

  @Override
  public void timedOut(StackTraceElement[] where) {
    then.accept(Optional.of("the replay rule timed out"));
  }

  @Override
  public boolean abandoned() {
    return job.abandoned();
  }

  @Override
  public void abandon() {
    otherwise.run();
  }
}
