package dev.backstop.benchmarks.chaos;

import dev.backstop.BackstopException;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Triage;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Random;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An operator who gives orders while messages flow and faults strike, and tries again when one is
 * refused. Each has one duty, since an order may take long.
 *
 * @param records a supplier, since a failover moves the database
 */
record OnCall(Supplier<Records> records, Duty duty) {
  private static final Logger LOG = LoggerFactory.getLogger(OnCall.class);
  private static final Duration POLL = Duration.ofMillis(500);

  /** One order, and the rest that goes with it. */
  interface Duty {
    void perform(Triage triage, Records records, Random random, Span span)
        throws InterruptedException, SQLException;
  }

  static PostgresStore open(Records where) {
    return PostgresStore.builder()
        .url(where.url())
        .poolSize(4)
        .connectionTimeout(Duration.ofSeconds(2))
        .build();
  }

  /** Waits for a replay's end, but cancels one in six after a moment. */
  static void follow(Triage triage, long id, Random random, Span span) throws InterruptedException {
    Span patience = new Span(random.nextInt(6) == 0 ? Track.seconds(random, 0, 3) : span.left());
    while (!triage.redrive(id).state().ended() && !span.isOver()) {
      if (patience.isOver()) {
        triage.as("chaos").cancel(id, "second thoughts");
      }
      span.sleep(POLL);
    }
  }

  void run(Random random, Span span) throws InterruptedException {
    while (!span.isOver()) {
      Records where = records.get();
      try (PostgresStore store = open(where)) {
        while (!span.isOver()) {
          duty.perform(store.triage(), where, random, span);
        }
      } catch (BackstopException | SQLException e) {
        LOG.info("The operator will try again: {}", e.getMessage());
        span.sleep(Duration.ofSeconds(1));
      }
    }
  }
}
