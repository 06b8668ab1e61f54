package dev.backstop.sqs;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which kinds of call fail right now. Logs when each begins and ends. Thread-safe. */
final class Troubles {
  private static final Logger log = LoggerFactory.getLogger(Troubles.class);

  private final String consumer;
  private final SqsQueue queue;
  private final Map<String, String> current = new ConcurrentHashMap<>();

  Troubles(String consumer, SqsQueue queue) {
    this.consumer = consumer;
    this.queue = queue;
  }

  void report(String action, RuntimeException failure) {
    report(action, String.valueOf(queue.explain(failure).getMessage()));
  }

  void report(String action, String reason) {
    String description = "cannot " + action + ": " + reason;
    if (current.put(action, description) == null && !Thread.currentThread().isInterrupted()) {
      log.error("Consumer {} keeps trying, but {}", consumer, description);
    }
  }

  void clear(String action) {
    if (current.remove(action) != null) {
      log.info("Consumer {} no longer fails to {}", consumer, action);
    }
  }

  /** Every current trouble in words; empty if there is none. */
  String describe() {
    return String.join("; ", new TreeMap<>(current).values());
  }

  /** Sleeps before try number {@code failures + 1}: twice as long each time, up to about 3 s. */
  static void backOff(int failures) throws InterruptedException {
    long ceiling = 50L << Math.min(failures, 6);
    Thread.sleep(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling));
  }
}
