package dev.backstop.internal;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.workers.Workers;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets the work that has started finish, when the consumer stops. */
final class Drain {
  private static final Logger log = LoggerFactory.getLogger(Drain.class);
  private static final long CHECK_MILLIS = 10;

  private final String consumer;
  private final Duration timeout;
  private final BooleanSupplier idle;
  private final List<Workers> pools;
  private final NanoClock clock;

  Drain(
      String consumer,
      Duration timeout,
      BooleanSupplier idle,
      List<Workers> pools,
      NanoClock clock) {
    this.consumer = consumer;
    this.timeout = timeout;
    this.idle = idle;
    this.pools = pools;
    this.clock = clock;
  }

  /** Waits up to the timeout, and then revokes whatever still runs. */
  void run() {
    long began = clock.now();
    try {
      while (!idle.getAsBoolean()) {
        if (clock.since(began).compareTo(timeout) > 0) {
          log.warn(
              "Consumer {} did not drain within {}. What is unfinished will run again.",
              consumer,
              timeout);
          return;
        }
        pools.forEach(Workers::sweep);
        Thread.sleep(CHECK_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      pools.forEach(Workers::close);
    }
  }
}
