package dev.backstop.internal.run;

import dev.backstop.spi.Failure;
import dev.backstop.spi.Outcome;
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
final class FailureLog {
  private static final Logger log = LoggerFactory.getLogger(FailureLog.class);
  private static final long QUIET = TimeUnit.SECONDS.toNanos(10);
  private static final int MAX_CAUSES = 1_000;

  private final String consumer;
  private final Map<String, Long> lastLogged = new HashMap<>();

  FailureLog(String consumer) {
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

  private void write(Job job, Level usual, Failure failure, Supplier<String> next) {
    Level level = isNews(usual + failure.cause()) ? usual : Level.DEBUG;
    if (log.isEnabledForLevel(level)) {
      int attempt = job.past().attempts() + 1;
      Tracing.label(consumer, new ReceivedMessage<>(job.raw, null), attempt);
      log.atLevel(level)
          .log(
              "Attempt {} of {} failed as {}: {}. {}",
              attempt,
              job.raw.origin(),
              failure.kind().label(),
              failure.summary(),
              next.get());
      MDC.clear();
    }
  }

  private synchronized boolean isNews(String cause) {
    long now = System.nanoTime();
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
