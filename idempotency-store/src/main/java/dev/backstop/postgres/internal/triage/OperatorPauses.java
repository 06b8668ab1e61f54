package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.triage.Action;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** An operator's pauses. A consumer has at most one, so the later replaces the earlier. */
final class OperatorPauses {
  private final TriageTransactions transactions;
  private final String operator;
  private final @Nullable String shown;

  /**
   * {@code shown} is the fingerprint of what the person saw, or null if they are not held to one.
   */
  OperatorPauses(TriageTransactions transactions, String operator, @Nullable String shown) {
    this.shown = shown;
    this.transactions = transactions;
    this.operator = operator;
  }

  void pause(String consumer, String reason) {
    AuditedChange audit = audit(Action.PAUSE, "consumer=" + consumer, reason);
    transactions.use(
        tx -> set(tx, KnownConsumer.named(tx, consumer).id(), audit.reason(), null, audit));
  }

  void pauseIntake(String consumer, String reason) {
    AuditedChange audit = audit(Action.PAUSE, "consumer=" + consumer + " intake", reason);
    transactions.use(
        tx -> {
          int id = KnownConsumer.named(tx, consumer).id();
          FirstRelease.requireNone(
              tx, id, "would go on reading; upgrade it, or pause the whole consumer");
          set(tx, id, null, audit.reason(), audit);
        });
  }

  void resume(String consumer, String reason) {
    AuditedChange audit = audit(Action.RESUME, "consumer=" + consumer, reason);
    transactions.use(tx -> set(tx, KnownConsumer.named(tx, consumer).id(), null, null, audit));
  }

  static String fingerprint(Transaction tx, int consumerId) throws SQLException {
    return tx.sql("fingerprints.of_pause")
        .bind("consumer", consumerId)
        .one(row -> row.getString(1));
  }

  private AuditedChange audit(Action action, String detail, String reason) {
    return new AuditedChange(operator, action, detail, TriageErrors.reason(reason));
  }

  private void set(
      Transaction tx,
      int consumerId,
      @Nullable String whole,
      @Nullable String intake,
      AuditedChange audit)
      throws SQLException {
    if (shown != null) {
      tx.sql("fingerprints.lock_pause").bind("consumer", consumerId).forEach(row -> {});
      if (!shown.equals(fingerprint(tx, consumerId))) {
        throw TriageErrors.refused(
            "nothing was changed: the consumer has been paused or resumed since it was shown; look at it again");
      }
    }
    tx.sql("pauses.set")
        .bind("consumer", consumerId)
        .bind("whole", whole)
        .bind("intake", intake)
        .bind("resume", whole == null && intake == null)
        .update();
    audit.record(tx, consumerId);
  }
}
