package dev.backstop.benchmarks.chaos;

import dev.backstop.BackstopException;
import dev.backstop.FailureKind;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Cause;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Triage;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An operator who redrives while messages flow and faults strike. It approves no risk, so whatever
 * its redrives apply must be in order.
 */
final class OnCall {
  private static final Logger LOG = LoggerFactory.getLogger(OnCall.class);

  private final Supplier<Records> records;
  private final Random random;

  /** Takes a supplier, since a failover moves the database. */
  OnCall(Supplier<Records> records, Random random) {
    this.records = records;
    this.random = random;
  }

  void run(Span span) throws InterruptedException {
    while (!span.isOver()) {
      Records where = records.get();
      try (PostgresStore store =
          PostgresStore.builder()
              .url(where.url())
              .connectionTimeout(Duration.ofSeconds(2))
              .build()) {
        while (!span.isOver()) {
          redrive(store.triage(), where.consumer(), span);
        }
      } catch (BackstopException e) {
        LOG.info("The operator will try again: {}", e.getMessage());
        span.sleep(Duration.ofSeconds(1));
      }
    }
  }

  /** Takes the poison that ran out of attempts along, so that some canaries fail. */
  private void redrive(Triage triage, String consumer, Span span) throws InterruptedException {
    Operator operator = triage.as("chaos");
    Filter all = Filter.all().consumer(consumer);
    for (Cause cause : triage.causes(all.kind(FailureKind.PERMANENT))) {
      if (cause.unfixed() > 0 && cause.exampleReason().contains(EventHandler.UNTIL_REDRIVEN)) {
        operator.markFixed(all.cause(cause.id()), "a second attempt works");
      }
    }
    RedriveOptions options = RedriveOptions.defaults().canary(random.nextInt(3));
    options = random.nextBoolean() ? options : options.rate(random.nextInt(2, 10));
    options = random.nextInt(5) == 0 ? options.letPass() : options;
    OptionalLong id =
        operator.plan(random.nextInt(4) == 0 ? all : all.kind(FailureKind.PERMANENT), options).id();
    id.ifPresent(planned -> operator.confirm(planned, "under live traffic"));
    span.sleep(Duration.ofMillis(random.nextInt(500, 2_000)));
    if (id.isPresent()
        && random.nextInt(5) == 0
        && !triage.redrive(id.getAsLong()).state().ended()) {
      operator.cancel(id.getAsLong(), "second thoughts");
    }
  }
}
