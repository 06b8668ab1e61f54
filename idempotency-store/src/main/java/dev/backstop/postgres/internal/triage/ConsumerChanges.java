package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Registration;
import dev.backstop.triage.Action;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;

/** Renames and retires consumers, and outboxes that belong to none. */
final class ConsumerChanges {
  private static final int PRUNE_BATCH = 10_000;

  private final TriageTransactions transactions;
  private final String operator;

  ConsumerChanges(TriageTransactions transactions, String operator) {
    this.transactions = transactions;
    this.operator = operator;
  }

  void rename(String from, String to, String reason) {
    if (!Registration.NAME.matcher(to).matches()) {
      throw TriageErrors.invalid("%s; choose another", Registration.NAME_RULE);
    }
    AuditedChange audit =
        new AuditedChange(
            operator, Action.RENAME, "from=" + from + " to=" + to, TriageErrors.reason(reason));
    transactions.use(
        tx -> {
          tx.sql("consumers.lock_names").update();
          KnownConsumer consumer = stopped(tx, from);
          for (KnownConsumer other : KnownConsumer.withOutboxes(tx)) {
            if (other.name().equals(to)) {
              throw TriageErrors.refused(
                  "there is a consumer '%s' already; choose another name", to);
            }
            if (other.id() != consumer.id() && other.formerNames().contains(to)) {
              throw TriageErrors.refused(
                  "'%s' is a former name of consumer '%s'; choose another", to, other.name());
            }
          }
          tx.sql("consumers.rename").bind("consumer", consumer.id()).bind("name", to).update();
          audit.record(tx, consumer.id());
        });
  }

  long retire(String name, String reason) {
    AuditedChange audit =
        new AuditedChange(operator, Action.RETIRE, "consumer=" + name, TriageErrors.reason(reason));
    int id =
        transactions.change(
            tx -> {
              KnownConsumer consumer = stopped(tx, name);
              refuseIfUnfinished(tx, consumer);
              tx.sql("consumers.retire").bind("consumer", consumer.id()).update();
              audit.record(tx, consumer.id());
              return consumer.id();
            });
    long pruned = 0;
    for (long batch = prune(id); batch > 0; batch = prune(id)) {
      pruned += batch;
    }
    return pruned;
  }

  private long prune(int consumerId) {
    return transactions.change(
        tx ->
            pruneInbox(tx, consumerId)
                + tx.sql("consumers.prune_retired")
                    .bind("consumer", consumerId)
                    .bind("batch", PRUNE_BATCH)
                    .one(row -> row.getLong(1)));
  }

  private static int pruneInbox(Transaction tx, int consumerId) throws SQLException {
    Optional<Instant> before =
        tx.sql("consumers.retired_before")
            .bind("consumer", consumerId)
            .first(row -> Columns.instant(row, "pruned_before"));
    return before.isEmpty()
        ? 0
        : tx.sql("consumers.prune_retired_inbox")
            .bind("consumer", consumerId)
            .bind("before", before.get())
            .bind("batch", PRUNE_BATCH)
            .update();
  }

  private static KnownConsumer stopped(Transaction tx, String name) throws SQLException {
    KnownConsumer consumer = KnownConsumer.consumerOrOutbox(KnownConsumer.withOutboxes(tx), name);
    int live = DeadLetterCounts.liveInstances(tx, name).size();
    if (live > 0) {
      throw TriageErrors.refused(
          "consumer '%s' has %d live instance(s); stop them first", name, live);
    }
    return consumer;
  }

  private static void refuseIfUnfinished(Transaction tx, KnownConsumer consumer)
      throws SQLException {
    tx.sql("consumers.unfinished")
        .bind("consumer", consumer.id())
        .forEach(
            row -> {
              long parked = row.getLong("parked");
              long dead = row.getLong("dead");
              long unsent = row.getLong("unsent");
              if (parked + dead + unsent > 0) {
                throw TriageErrors.refused(
                    "consumer '%s' still has %d parked, %d dead and %d unsent messages; let it run until"
                        + " it has none, or 'give-up' the parked ones and 'discard' the dead letters",
                    consumer.name(), parked, dead, unsent);
              }
              long timers = row.getLong("timers");
              if (timers > 0) {
                throw TriageErrors.refused(
                    "'%s' still has %d timer(s), which nobody would send; let it run until"
                        + " 'outbox --timers' shows none",
                    consumer.name(), timers);
              }
            });
  }
}
