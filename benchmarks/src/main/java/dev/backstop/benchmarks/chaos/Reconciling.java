package dev.backstop.benchmarks.chaos;

import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.ReconcileRequest;
import dev.backstop.triage.Triage;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Random;
import java.util.concurrent.TimeoutException;

/** Reconciles up to the last two minutes now and then, and the whole run at its end. */
final class Reconciling implements OnCall.Duty {
  private final Instant beginning = Instant.now().truncatedTo(ChronoUnit.MILLIS);
  private volatile long lastId;

  @Override
  public void perform(Triage triage, Records records, Random random, Span span)
      throws InterruptedException {
    span.sleep(Track.seconds(random, 3, 12));
    if (!span.isOver()) {
      Instant since =
          Instant.now().minusSeconds(random.nextInt(5, 120)).truncatedTo(ChronoUnit.MILLIS);
      OnCall.follow(triage, order(triage, records, since), random, span);
    }
  }

  /** For when the consumers have finished, and each instance that is left reads both topics. */
  void reconcileAll(Records records) throws InterruptedException, TimeoutException {
    try (PostgresStore store = OnCall.open(records)) {
      Triage triage = store.triage();
      Await.until(
          "the last reconciliation to be accepted",
          () -> {
            lastId = order(triage, records, beginning);
            return true;
          });
      Await.until("the last reconciliation to end", () -> triage.redrive(lastId).state().ended());
    }
  }

  /** That of {@link #reconcileAll}; 0 before it. */
  long lastId() {
    return lastId;
  }

  private static long order(Triage triage, Records records, Instant since) {
    return triage
        .as("chaos")
        .reconcile(ReconcileRequest.of(records.consumer(), since), "an audit")
        .progress()
        .id();
  }
}
