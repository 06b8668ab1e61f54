package dev.backstop.sqs;

import java.util.concurrent.ThreadLocalRandom;

/** The pause between one call to SQS and the next try of it. */
final class RetryPause {
  private RetryPause() {}

  /** Sleeps before try number {@code failures + 1}: twice as long each time, up to about 3 s. */
  static void sleepAfter(int failures) throws InterruptedException {
    long ceiling = 50L << Math.min(failures, 6);
    Thread.sleep(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling));
  }
}
