package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.triage.ConsumerStatus;
import java.sql.SQLException;
import java.util.List;

/** The topics and queues that a consumer has stored messages from, but no live instance reads. */
final class UnreadSources {
  private UnreadSources() {}

  static List<String> of(Transaction tx, String consumer) throws SQLException {
    return tx.sql("overview.unread_sources")
        .bind("consumer", consumer)
        .list(row -> row.getString(1));
  }

  static List<ConsumerStatus.UnreadSource> count(Transaction tx, String consumer)
      throws SQLException {
    List<String> unread = of(tx, consumer);
    return unread.isEmpty()
        ? List.of()
        : tx.sql("overview.unread_messages")
            .bind("consumer", consumer)
            .bindTexts("unread", unread)
            .list(
                row ->
                    new ConsumerStatus.UnreadSource(
                        row.getString("source"),
                        row.getLong("parked"),
                        row.getLong("dead_letters")));
  }
}
