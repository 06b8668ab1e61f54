package dev.backstop.internal.policy;

import dev.backstop.FailureKind;
import dev.backstop.internal.common.NanoClock;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells an outage from poison: it opens when nine in ten recent messages failed. It then throttles
 * the consumer to probes, and the first success closes it.
 */
public final class ConsumerBreaker {
  private static final Logger log = LoggerFactory.getLogger(ConsumerBreaker.class);
  private static final long PROBE_INTERVAL = TimeUnit.MILLISECONDS.toNanos(100);

  private final String consumer;
  private final int window;
  private final boolean countsUnexpected;
  private final BitSet failed = new BitSet();
  private int next;
  private final NanoClock clock;
  private long lastProbe;
  private volatile int failures;
  private volatile boolean open;

  /** A closed breaker. One with a window of zero never opens. */
  public ConsumerBreaker(String consumer, int window, boolean countsUnexpected, NanoClock clock) {
    this.clock = clock;
    this.lastProbe = clock.now();
    this.consumer = consumer;
    this.window = window;
    this.countsUnexpected = countsUnexpected;
  }

  /** Whether it is open. */
  public boolean isOpen() {
    return open;
  }

  /** Whether a handler may start now. While open, a yes uses up the next probe. */
  public boolean admits() {
    return !open || takeProbe();
  }

  /** Notes a handler's success. */
  public void succeeded() {
    if (failures > 0) {
      recordSuccess();
    }
  }

  /**
   * Notes a failure, and says whether the open breaker excuses it.
   *
   * @param first whether the message has spent no attempt yet; its retries are not more evidence
   */
  public synchronized boolean excuses(FailureKind kind, boolean first) {
    boolean counts =
        kind == FailureKind.TRANSIENT || (countsUnexpected && kind == FailureKind.UNEXPECTED);
    if (first && !open && window > 0) {
      record(counts); // a message that fails in another way speaks against an outage
      if (failures * 10 >= window * 9) {
        open = true;
        log.warn(
            "The breaker of consumer {} is open: {} of its last {} messages failed. It tries 10 a second and spends no attempts until one succeeds.",
            consumer,
            failures,
            window);
      }
    }
    return counts && open;
  }

  private synchronized void recordSuccess() {
    if (open) {
      open = false;
      failed.clear();
      failures = 0;
      log.info("The breaker of consumer {} is closed: a message succeeded.", consumer);
    } else {
      record(false);
    }
  }

  private void record(boolean failure) {
    failed.set(next, failure);
    next = (next + 1) % window;
    failures = failed.cardinality();
  }

  private synchronized boolean takeProbe() {
    long now = clock.now();
    if (now - lastProbe < PROBE_INTERVAL) {
      return false;
    }
    lastProbe = now;
    return true;
  }
}
