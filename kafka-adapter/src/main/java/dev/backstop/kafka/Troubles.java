package dev.backstop.kafka;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is wrong right now, by subject. Logs when a trouble begins and ends. Thread-safe. */
final class Troubles {
  static final String BROKER = "broker";
  static final String COMMIT = "commit";
  static final String POLL = "poll";

  private static final Logger log = LoggerFactory.getLogger(Troubles.class);

  /** Longer than an ordinary rebalance or leader election. */
  private static final long GRACE = Duration.ofSeconds(10).toNanos();

  private final String consumer;
  private final Map<String, String> current = new ConcurrentHashMap<>();
  private final Map<String, Long> firstSeen = new ConcurrentHashMap<>();

  Troubles(String consumer) {
    this.consumer = consumer;
  }

  void report(String subject, String description) {
    if (current.put(subject, description) == null) {
      log.error("Consumer {} keeps trying, but {}", consumer, description);
    }
  }

  /** Reports a failure that is normal for a moment, once it has gone on for longer. */
  void reportIfLasting(String subject, String description) {
    long now = System.nanoTime();
    if (now - firstSeen.computeIfAbsent(subject, unused -> now) > GRACE) {
      report(subject, description);
    } else {
      log.debug("Consumer {} {}", consumer, description);
    }
  }

  void clear(String subject) {
    firstSeen.remove(subject);
    if (current.remove(subject) != null) {
      log.info("Consumer {} is over its trouble with Kafka ({})", consumer, subject);
    }
  }

  /** Every current trouble in words; empty if there is none. */
  String describe() {
    return String.join("; ", new TreeMap<>(current).values());
  }
}
