package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.triage.Action;
import dev.backstop.triage.Page;
import dev.backstop.triage.SetAside;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The published messages that their broker will not accept. */
final class SetAsides {
  private SetAsides() {}

  static Page<SetAside> page(Transaction tx, @Nullable String consumer, long after, int limit)
      throws SQLException {
    Integer consumerId = KnownConsumer.idOrNull(tx, consumer);
    List<SetAside> rows =
        tx.sql("set_aside.list")
            .bind("consumer", consumerId)
            .bind("after", after)
            .bind("limit", Pages.size(limit) + 1)
            .list(
                row ->
                    new SetAside(
                        row.getLong("id"),
                        row.getString("consumer"),
                        row.getString("destination"),
                        row.getBytes("key"),
                        row.getInt("size"),
                        Columns.instant(row, "set_aside_at"),
                        tx.codecToRead(row)
                            .sending(row.getLong("id"))
                            .showText(row.getString("reason"))));
    return Pages.cut(rows, limit, SetAside::id);
  }

  static void retry(Transaction tx, String operator, long id, String reason) throws SQLException {
    change(tx, "set_aside.retry", operator, Action.OUTBOX_RETRY, id, reason);
  }

  static void drop(Transaction tx, String operator, long id, String reason) throws SQLException {
    change(tx, "set_aside.drop", operator, Action.OUTBOX_DROP, id, reason);
  }

  private static void change(
      Transaction tx, String statement, String operator, Action action, long id, String reason)
      throws SQLException {
    Map.Entry<Integer, String> changed =
        tx.sql(statement)
            .bind("id", id)
            .first(row -> Map.entry(row.getInt("consumer_id"), row.getString("destination")))
            .orElseThrow(
                () ->
                    TriageErrors.notFound(
                        "no outbox message %d is set aside; 'outbox' shows those that are", id));
    new AuditedChange(
            operator,
            action,
            "outbox=" + id + " destination=" + changed.getValue(),
            TriageErrors.reason(reason))
        .record(tx, changed.getKey());
  }
}
