package dev.backstop.internal.intake;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says once why nothing happens, when a long run of duplicates looks like a rewind. Thread-safe.
 */
public final class RewindHint {
  private static final Logger log = LoggerFactory.getLogger(RewindHint.class);
  private static final int RUN = 1_000;

  private final String consumer;
  private final AtomicInteger duplicates = new AtomicInteger();
  private final AtomicBoolean silent;

  /** It says nothing unless the source can be rewound. */
  public RewindHint(String consumer, boolean rewindable) {
    this.consumer = consumer;
    this.silent = new AtomicBoolean(!rewindable);
  }

  void acknowledged(boolean asDuplicate) {
    if (!asDuplicate) {
      if (duplicates.get() > 0) {
        duplicates.set(0);
      }
    } else if (duplicates.incrementAndGet() == RUN && !silent.getAndSet(true)) {
      log.info(
          "Consumer {} has skipped {} messages in a row that it had finished before. That is usual after a crash. If its group was rewound: a rewind applies nothing again, but 'redrive-cli reprocess' does.",
          consumer,
          RUN);
    }
  }
}
