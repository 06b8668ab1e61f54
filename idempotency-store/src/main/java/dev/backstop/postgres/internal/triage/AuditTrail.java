package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.triage.Action;
import dev.backstop.triage.AuditEntry;
import dev.backstop.triage.Page;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the audit trail. */
final class AuditTrail {
  private AuditTrail() {}

  static Page<AuditEntry> page(Transaction tx, @Nullable String consumer, long before, int limit)
      throws SQLException {
    Integer consumerId = KnownConsumer.idOrNull(tx, consumer);
    SqlCall query =
        tx.sql("audit.page")
            .bind("consumer", consumerId)
            .bind("before", before == 0 ? Long.MAX_VALUE : before)
            .bind("limit", Pages.size(limit) + 1);
    return Pages.cut(entries(query), limit, AuditEntry::id);
  }

  static List<AuditEntry> of(Transaction tx, long messageId) throws SQLException {
    return entries(tx.sql("audit.of_dead_letter").bind("id", messageId));
  }

  private static List<AuditEntry> entries(SqlCall query) throws SQLException {
    return query.list(
        row ->
            new AuditEntry(
                row.getLong("id"),
                Columns.instant(row, "at"),
                row.getString("operator"),
                row.getString("database_user"),
                Action.ofLabel(row.getString("action")),
                row.getString("consumer"),
                row.getString("detail"),
                row.getLong("count"),
                row.getString("reason")));
  }
}
