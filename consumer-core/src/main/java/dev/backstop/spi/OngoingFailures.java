package dev.backstop.spi;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a {@link Receiver} fails to do at this moment, for its health report. Each failure is filed
 * under an action, such as "commit offsets", and is logged when it begins and when it ends.
 * Thread-safe.
 */
public final class OngoingFailures {
  /** Longer than an ordinary rebalance or leader election. */
  private static final long GRACE = Duration.ofSeconds(10).toNanos();

  private final Logger log;
  private final String consumer;
  private final Map<String, String> current = new ConcurrentHashMap<>();
  private final Map<String, Long> firstSeen = new ConcurrentHashMap<>();

  /** Logs under the name of {@code owner}, so that a filter on the adapter's package applies. */
  public OngoingFailures(Class<?> owner, String consumer) {
    this.log = LoggerFactory.getLogger(owner);
    this.consumer = consumer;
  }

  /** Notes that the consumer "cannot ACTION: REASON". */
  public void report(String action, String reason) {
    String description = "cannot " + action + ": " + reason;
    // An interrupted call fails because the consumer is stopping.
    if (current.put(action, description) == null && !Thread.currentThread().isInterrupted()) {
      log.error("Consumer {} keeps trying, but {}", consumer, description);
    }
  }

  /** Reports a failure that is normal for a moment, once it has gone on for longer. */
  public void reportIfLasting(String action, String reason) {
    long now = System.nanoTime();
    if (now - firstSeen.computeIfAbsent(action, unused -> now) > GRACE) {
      report(action, reason);
    } else {
      log.debug("Consumer {} cannot {}: {}", consumer, action, reason);
    }
  }

  /** Notes that the action works, or is not needed any more. */
  public void clear(String action) {
    firstSeen.remove(action);
    if (current.remove(action) != null) {
      log.info("Consumer {} no longer fails to {}", consumer, action);
    }
  }

  /** Every current failure in words; empty if there is none. */
  public String describe() {
    return String.join("; ", new TreeMap<>(current).values());
  }
}
