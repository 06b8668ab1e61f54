package dev.backstop.postgres.internal.audit;

import static java.util.stream.Collectors.groupingBy;

import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.spi.StoredText;
import dev.backstop.triage.Action;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one viewing, search or export of payloads: one for each consumer. A role that may
 * only insert cannot add to an entry's count, so it makes one for each call of {@link #record}.
 */
public final class AuditedReading {
  private final String operator;
  private final Action action;
  private final String detail;
  private final String reason;
  private final Map<Integer, Long> entryByConsumer = new HashMap<>();

  private record Rights(boolean insert, boolean update) {}

  public AuditedReading(String operator, Action action, String detail, String reason) {
    this.operator = operator;
    this.action = action;
    this.detail = StoredText.of(detail, 2000);
    this.reason = reason;
  }

  /** Adds these messages. Returns false, having done nothing, if the connection may only read. */
  public boolean record(Transaction tx, List<MessageRef> read) throws SQLException {
    Rights rights = rights(tx);
    if (!rights.insert) {
      return false;
    }
    for (Map.Entry<Integer, List<MessageRef>> messages :
        read.stream().collect(groupingBy(MessageRef::consumerId)).entrySet()) {
      List<Long> ids = MessageRef.ids(messages.getValue());
      Long known = entryByConsumer.get(messages.getKey());
      if (known != null && rights.update) {
        tx.sql("audit.record_batch").bind("audit", known).bindLongs("ids", ids).update();
      } else {
        insert(tx, messages.getKey(), ids);
      }
    }
    return true;
  }

  /** Like {@link #record}, with no messages: for the consumer of this name, or for all if null. */
  public boolean recordFor(Transaction tx, @Nullable String consumer) throws SQLException {
    if (!rights(tx).insert) {
      return false;
    }
    tx.sql("audit.record_search")
        .bind("name", consumer)
        .bind("operator", operator)
        .bind("action", action.label())
        .bind("detail", detail)
        .bind("reason", reason)
        .update();
    return true;
  }

  private static Rights rights(Transaction tx) throws SQLException {
    return tx.sql("audit.rights")
        .one(row -> new Rights(row.getBoolean("may_insert"), row.getBoolean("may_update")));
  }

  private void insert(Transaction tx, int consumerId, List<Long> ids) throws SQLException {
    long entry =
        tx.sql("audit.record_reading")
            .bind("consumer", consumerId)
            .bind("operator", operator)
            .bind("action", action.label())
            .bind("detail", detail)
            .bind("reason", reason)
            .bindLongs("ids", ids)
            .one(row -> row.getLong(1));
    tx.afterCommit(() -> entryByConsumer.put(consumerId, entry));
  }
}
