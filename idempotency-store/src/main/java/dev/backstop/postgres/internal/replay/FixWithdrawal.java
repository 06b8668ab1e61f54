package dev.backstop.postgres.internal.replay;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.KeyRows;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.spi.UnusableResult;
import dev.backstop.triage.Action;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Withdraws the fixes that a failed canary has disproved, so that the rest are not offered as
 * ready. A cause that was marked fixed loses that everywhere; edits lose it only within the
 * redrive. Its place is kept in its audit entry, so any instance can go on. Runs under the lock of
 * the redrive's row.
 */
final class FixWithdrawal {
  /** Live messages of a locked key wait, so a batch has to end within tens of milliseconds. */
  private static final int BATCH = 1000;

  private final Transaction tx;
  private final long redriveId;
  private final int consumerId;

  FixWithdrawal(Transaction tx, long redriveId, int consumerId) {
    this.tx = tx;
    this.redriveId = redriveId;
    this.consumerId = consumerId;
  }

  /** Does one batch, and returns whether there may be more. */
  boolean nextBatch(long fedThrough) throws SQLException {
    List<MessageRef> seen = candidates(fedThrough);
    if (seen.isEmpty()) {
      return false;
    }
    KeyRows keys = MessageRef.lockKeys(tx, seen);
    List<Long> withdrawn =
        tx.sql("redrive_results.withdraw")
            .bindLongs("ids", MessageRef.ids(seen))
            .list(row -> row.getLong(1));
    if (withdrawn.size() < seen.size()) {
      keys.refresh();
    }
    if (!withdrawn.isEmpty()) {
      record(withdrawn);
    }
    return seen.size() == BATCH;
  }

  /** A clause to add to the reason for stopping; empty if nothing was withdrawn. */
  String outcome() throws SQLException {
    return entry()
        .map(
            entry ->
                String.format(Locale.ROOT, ", so the fix was withdrawn from %,d more", entry.count))
        .orElse("");
  }

  private List<MessageRef> candidates(long fedThrough) throws SQLException {
    Set<String> marked = new HashSet<>();
    Set<String> edited = new HashSet<>();
    tx.sql("redrive_results.disproved")
        .bind("redrive", redriveId)
        .bind("fedThrough", fedThrough)
        .forEach(
            row -> {
              // A wrong result is that one message's own, and says nothing of the others.
              if (!UnusableResult.isIn(Columns.shownText(row, "reason", tx))) {
                (row.getBoolean("edited") ? edited : marked).add(row.getString("cause"));
              }
            });
    if (marked.isEmpty() && edited.isEmpty()) {
      return List.of();
    }
    long after = entry().map(Entry::lastId).orElse(0L);
    return MessageRef.from(
        tx.sql("redrive_results.next_to_withdraw")
            .bind("consumer", consumerId)
            .bind("redrive", redriveId)
            .bindTexts("marked", marked)
            .bindTexts("edited", edited)
            .bind("after", after)
            .bind("limit", BATCH));
  }

  private void record(List<Long> withdrawn) throws SQLException {
    if (entry().isEmpty()) {
      new AuditedChange(
              AuditedChange.SYSTEM,
              Action.WITHDRAW_FIX,
              "redrive=" + redriveId,
              "the canary failed again")
          .record(tx, consumerId, redriveId, 0);
    }
    long entry = entry().orElseThrow().id;
    tx.sql("audit.record_batch").bind("audit", entry).bindLongs("ids", withdrawn).update();
  }

  private Optional<Entry> entry() throws SQLException {
    return tx.sql("redrive_results.withdrawal")
        .bind("consumer", consumerId)
        .bind("redrive", redriveId)
        .first(row -> new Entry(row.getLong("id"), row.getLong("count"), row.getLong("last_id")));
  }

  private record Entry(long id, long count, long lastId) {}
}
