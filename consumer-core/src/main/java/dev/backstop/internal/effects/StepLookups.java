package dev.backstop.internal.effects;

import dev.backstop.StepLookup;
import dev.backstop.internal.common.Meters;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Journal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks receivers about steps in doubt, through the user's {@link StepLookup}. Thread-safe. */
public final class StepLookups {
  private static final Logger log = LoggerFactory.getLogger(StepLookups.class);
  private static final Duration LONGEST = Duration.ofSeconds(5);

  private final ExecutorService threads;
  private final Duration timeout;
  private final Meters meters;

  /** A message that has a step in doubt. */
  public interface Subject {
    /** The question about its step of this name; empty if the consumer cannot ask one. */
    Optional<Callable<Optional<?>>> lookup(String step, String key);
  }

  StepLookups(ExecutorService threads, Duration handlerTimeout, Meters meters) {
    this.threads = threads;
    this.timeout = Collections.min(List.of(LONGEST, handlerTimeout.dividedBy(2)));
    this.meters = meters;
  }

  /** The step's result as JSON, if the receiver has carried it out. Records nothing. */
  public Optional<byte[]> find(Subject message, Journal.Intent intent) throws InterruptedException {
    String key = Hashes.step(intent.inboxHash(), intent.step()).toString();
    Callable<Optional<?>> lookup = message.lookup(intent.step(), key).orElse(null);
    if (lookup == null) {
      return Optional.empty();
    }
    Future<Optional<byte[]>> answer =
        threads.submit(() -> lookup.call().map(found -> StepResults.write(intent.step(), found)));
    try {
      Optional<byte[]> result = answer.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
      meters.countLookup(result.isPresent() ? Meters.Lookup.FOUND : Meters.Lookup.NOT_FOUND);
      return result;
    } catch (ExecutionException | TimeoutException e) {
      meters.countLookup(Meters.Lookup.FAILED);
      log.warn(
          "Looking up step '{}' (key {}) failed with {}, so it stays in doubt",
          intent.step(),
          key,
          Objects.requireNonNullElse(e.getCause(), e).getClass().getName());
      return Optional.empty();
    } finally {
      answer.cancel(true);
    }
  }
}
