package dev.backstop.internal.run;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.spi.Failure;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.RawMessage;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.event.Level;

/**
 * Logs each cause at most every ten seconds, and the rest at debug level. It logs summaries and
 * never reasons, since exceptions quote payloads.
 */
public final class FailureLog {
  private static final Logger log = LoggerFactory.getLogger(FailureLog.class);
  private static final long QUIET = TimeUnit.SECONDS.toNanos(10);
  private static final int MAX_CAUSES = 1_000;

  private final String consumer;
  private final NanoClock clock;
  private final Map<String, Long> lastLogged = new HashMap<>();

  /** The log of the consumer with this name. */
  public FailureLog(String consumer, NanoClock clock) {
    this.clock = clock;
    this.consumer = consumer;
  }

  void retry(Job job, Outcome.Retry retry, boolean spent) {
    write(
        job,
        Level.INFO,
        retry.failure(),
        () ->
            "It runs again in "
                + retry.after().toMillis()
                + " ms"
                + (spent ? "." : ", and no attempt is spent."));
  }

  void deadLetter(Job job, Outcome.Dead dead) {
    write(
        job,
        Level.WARN,
        dead.failure(),
        () -> "It is a dead letter; see: redrive-cli list --cause " + dead.failure().cause());
  }

  void dropped(Job job, Outcome.Dropped dropped) {
    write(
        job,
        Level.WARN,
        dropped.failure(),
        () -> "Reprocess " + dropped.message().reprocessId() + " goes on without it.");
  }

  // Without SLF4J 2's fluent calls: kafka-clients can put SLF4J 1.7 on the class path.
  private void write(Job job, Level usual, Failure failure, Supplier<String> next) {
    boolean news = isNews(usual + failure.cause());
    if (!news && !log.isDebugEnabled()) {
      return;
    }
    RawMessage raw = job.message().message();
    String line =
        "Attempt %d of %s failed as %s: %s. %s"
            .formatted(
                job.attemptNumber(),
                raw.origin(),
                failure.kind().label(),
                failure.summary(),
                next.get());
    Tracing.label(consumer, new ReceivedMessage<>(raw, null), job.attemptNumber());
    if (!news) {
      log.debug(line);
    } else if (usual == Level.WARN) {
      log.warn(line);
    } else {
      log.info(line);
    }
    MDC.clear();
  }

  private synchronized boolean isNews(String cause) {
    long now = clock.now();
    Long last = lastLogged.get(cause);
    if (last != null && now - last < QUIET) {
      return false;
    }
    if (lastLogged.size() >= MAX_CAUSES) {
      lastLogged.clear();
    }
    lastLogged.put(cause, now);
    return true;
  }
}
