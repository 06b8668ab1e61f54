package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.replay.RedriveRows;
import dev.backstop.triage.Filter;
import dev.backstop.triage.ReconcileRequest;
import dev.backstop.triage.Reconciliation;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Rehearsal;
import dev.backstop.triage.ReprocessPlan;
import dev.backstop.triage.ReprocessRequest;
import dev.backstop.triage.TriageException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/** Orders rehearsals, reconciliations and reprocessing. An order that is refused leaves nothing. */
record ReplayOrders(TriageTransactions transactions, MessageScan scan, String operator) {
  private static final RedriveOptions UNPACED = RedriveOptions.defaults().canary(0).letPass();
  private static final Duration PATIENCE = Duration.ofSeconds(40);
  private static final long POLL_MILLIS = 100;
  private static final int IDS_AT_ONCE = 10_000;

  Optional<Rehearsal> rehearse(Filter wanted, long limit, String reason) {
    String checkedReason = TriageErrors.reason(reason);
    if (limit < 1) {
      throw TriageErrors.invalid("the limit must be at least 1, not %d", limit);
    }
    Filter filter = scan.deadLetters(wanted);
    return transactions.run(
        tx -> {
          String name = Redrives.soleConsumer(tx, filter);
          if (name == null) {
            return Optional.empty();
          }
          KnownConsumer consumer = KnownConsumer.named(tx, name);
          String version = ReplayAbility.of(tx, consumer).require(Redrive.Kind.REHEARSAL);
          long id =
              RedriveRows.create(
                  tx,
                  consumer.id(),
                  Redrive.Kind.REHEARSAL,
                  version,
                  operator,
                  filter.toString(),
                  limit == Long.MAX_VALUE ? UNPACED : UNPACED.limit(limit));
          if (RedriveRows.planRehearsal(tx, id, ids(tx, filter.consumer(name), limit)) == 0) {
            tx.sql("redrives.delete").bind("redrive", id).update();
            return Optional.empty();
          }
          RedriveRows.start(tx, id, operator, checkedReason);
          return Optional.of(ReplayReports.rehearsal(tx, id));
        });
  }

  Reconciliation reconcile(ReconcileRequest request, String reason) {
    String checkedReason = TriageErrors.reason(reason);
    Instant until = request.until();
    long id =
        transactions.change(
            tx -> {
              KnownConsumer consumer = KnownConsumer.named(tx, request.consumer());
              String version = ReplayAbility.of(tx, consumer).require(Redrive.Kind.RECONCILIATION);
              Known known = known(tx, consumer, request.since());
              if (until != null && !until.isAfter(request.since())) {
                throw TriageErrors.invalid(
                    "the range ends (%s) before it starts (%s); swap the times",
                    until, request.since());
              } else if (until != null && !until.isAfter(known.since)) {
                throw forgotten(known);
              }
              String what =
                  "since="
                      + request.since()
                      + (until == null ? "" : " until=" + until)
                      + (request.repairs() ? " repair" : "");
              long plan =
                  RedriveRows.create(
                      tx,
                      consumer.id(),
                      Redrive.Kind.RECONCILIATION,
                      version,
                      operator,
                      what,
                      UNPACED);
              range(tx, plan, request.since())
                  .bind("until", until == null || until.isAfter(known.now) ? null : until)
                  .bind("repairs", request.repairs())
                  .update();
              return plan;
            });
    awaitRange(id);
    return transactions.change(
        tx -> {
          Redrives.confirm(tx, operator, id, checkedReason);
          return ReplayReports.reconciliation(tx, id);
        });
  }

  ReprocessPlan planReprocess(ReprocessRequest request, RedriveOptions options) {
    if (options.limit().isPresent()) {
      throw TriageErrors.invalid(
          "a reprocess takes no limit, which would leave keys on old messages; narrow it by time or by key");
    }
    List<String> cautions = new ArrayList<>();
    long id =
        transactions.change(
            tx -> {
              KnownConsumer consumer = KnownConsumer.named(tx, request.consumer());
              String version = ReplayAbility.of(tx, consumer).require(Redrive.Kind.REPROCESS);
              refuseSecondReprocess(tx, consumer.id());
              Known known = known(tx, consumer, request.since());
              if (request.since().isBefore(known.since)) {
                throw forgotten(known);
              }
              if (known.hasBlockedKeys) {
                tx.afterCommit(
                    () ->
                        cautions.add(
                            "Dead letters block some keys, and the reprocess waits until they are redriven or discarded."));
              }
              byte[] key = request.key();
              String what =
                  "since="
                      + request.since()
                      + (key == null ? "" : " key=(" + key.length + " bytes)")
                      + (request.publishes() ? " publish" : "");
              long plan =
                  RedriveRows.create(
                      tx,
                      consumer.id(),
                      Redrive.Kind.REPROCESS,
                      version,
                      operator,
                      what,
                      options.letPass());
              range(tx, plan, request.since())
                  .bind("key", key)
                  .bind("publishes", request.publishes())
                  .update();
              return plan;
            });
    cautions.addAll(awaitRange(id));
    Redrive plan = transactions.run(tx -> Redrives.find(tx, id));
    return new ReprocessPlan(id, plan.total(), plan.version(), List.copyOf(cautions));
  }

  /** Two would each overwrite the other's newer messages with older ones, and neither would end. */
  static void refuseSecondReprocess(Transaction tx, int consumerId) throws SQLException {
    tx.sql("replays.take_turn").bind("consumer", (long) consumerId).forEach(row -> {});
    Optional<Long> other =
        tx.sql("replays.reprocess_under_way")
            .bind("consumer", consumerId)
            .first(row -> row.getLong(1));
    if (other.isPresent()) {
      throw TriageErrors.refused(
          "reprocess %d of this consumer is under way; wait for it, or 'cancel' it", other.get());
    }
  }

  /**
   * Gives the cautions, once an instance has found the plan's range. Deletes a plan that has none.
   */
  private List<String> awaitRange(long id) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      Optional<List<String>> cautions = transactions.run(tx -> ReplayReports.cautions(tx, id));
      if (cautions.isPresent()) {
        return cautions.get();
      }
      String stopped = transactions.run(tx -> Redrives.find(tx, id)).stoppedBecause();
      if (stopped != null
          || System.nanoTime() - deadline > 0
          || Thread.currentThread().isInterrupted()) {
        transactions.change(tx -> tx.sql("redrives.delete").bind("redrive", id).update());
        throw stopped != null
            ? TriageErrors.refused("%s", stopped)
            : new TriageException(
                TriageException.Problem.UNAVAILABLE,
                "no instance has found the range in Kafka within "
                    + PATIENCE.toSeconds()
                    + " s; look at 'status' and their logs, then try again");
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
    }
  }

  private static SqlCall range(Transaction tx, long id, Instant since) {
    return tx.sql("replays.set_range")
        .bind("redrive", id)
        .bind("since", since)
        .bind("until", (Instant) null)
        .bind("key", (byte[]) null)
        .bind("repairs", false)
        .bind("publishes", false);
  }

  private static Known known(Transaction tx, KnownConsumer consumer, Instant since)
      throws SQLException {
    Known known =
        tx.sql("replays.known_since")
            .bind("consumer", consumer.id())
            .one(
                row ->
                    new Known(
                        Columns.instant(row, "known_since"),
                        Columns.instant(row, "now"),
                        row.getBoolean("has_blocked_keys")));
    if (since.isBefore(Instant.EPOCH) || since.isAfter(known.now)) {
      throw TriageErrors.invalid(
          "the range starts at %s, which is not between 1970 and now; check the date and its time zone",
          since);
    }
    return known;
  }

  private static TriageException forgotten(Known known) {
    return TriageErrors.refused(
        "the inbox no longer knows what was applied before %s, because of the consumer's retention; choose a range after that",
        known.since.truncatedTo(ChronoUnit.SECONDS));
  }

  private static long[] ids(Transaction tx, Filter filter, long limit) throws SQLException {
    LongStream.Builder all = LongStream.builder();
    long after = 0;
    for (long left = limit; left > 0; left -= IDS_AT_ONCE) {
      List<Long> page = FilteredSql.ids(tx, filter, after, (int) Math.min(left, IDS_AT_ONCE));
      page.forEach(all::add);
      if (page.size() < IDS_AT_ONCE) {
        break;
      }
      after = page.get(IDS_AT_ONCE - 1);
    }
    return all.build().toArray();
  }

  /** What the store knows of a consumer now; {@code since} is as far back as its inbox is whole. */
  private record Known(Instant since, Instant now, boolean hasBlockedKeys) {}
}
