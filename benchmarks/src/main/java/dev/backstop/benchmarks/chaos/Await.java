package dev.backstop.benchmarks.chaos;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/** Waits for servers and processes, with patience enough for a loaded machine. */
final class Await {
  static final Duration PATIENCE = Duration.ofMinutes(10);

  private Await() {}

  /** Asks until the answer is true. A failure to ask counts as false. */
  static void until(String what, Callable<Boolean> condition)
      throws InterruptedException, TimeoutException {
    Span patience = new Span(PATIENCE);
    Exception last = null;
    while (!patience.isOver()) {
      try {
        if (condition.call()) {
          return;
        }
      } catch (InterruptedException e) {
        throw e;
      } catch (Exception e) {
        last = e;
      }
      Thread.sleep(250);
    }
    TimeoutException timeout =
        new TimeoutException("Waited %d s for %s".formatted(PATIENCE.toSeconds(), what));
    timeout.initCause(last);
    throw timeout;
  }
}
