package dev.backstop.postgres.internal.audit;

import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.spi.StoredText;
import dev.backstop.triage.Action;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One change's entries in the audit trail: one for each consumer that it touches. */
public final class AuditedChange {
  /** The operator of the changes that Backstop makes by itself. */
  public static final String SYSTEM = "backstop";

  private final String operator;
  private final Action action;
  private final String detail;
  private final String reason;
  private final Map<Integer, Long> entryByConsumer = new HashMap<>();

  public AuditedChange(String operator, Action action, String detail, String reason) {
    this.operator = operator;
    this.action = action;
    this.detail = StoredText.of(detail, 2000);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }

  /** Records a change that names no dead letter. */
  public void record(Transaction tx, int consumerId) throws SQLException {
    insert(tx, consumerId, 0, null);
  }

  /** Records a change to a replay, or by one, and gives the entry's id. */
  public long record(Transaction tx, int consumerId, long redriveId, long count)
      throws SQLException {
    return insert(tx, consumerId, count, redriveId);
  }

  /** Adds the messages that this transaction changed, and gives each one's entry by its id. */
  public Map<Long, Long> record(Transaction tx, List<MessageRef> changed) throws SQLException {
    Map<Long, Long> entries = new HashMap<>();
    Map<Integer, List<MessageRef>> byConsumer =
        changed.stream().collect(Collectors.groupingBy(MessageRef::consumerId));
    for (Map.Entry<Integer, List<MessageRef>> letters : byConsumer.entrySet()) {
      int consumerId = letters.getKey();
      Long known = entryByConsumer.get(consumerId);
      long entry = known == null ? insert(tx, consumerId, 0, null) : known;
      tx.sql("audit.record_batch")
          .bind("audit", entry)
          .bindLongs("ids", MessageRef.ids(letters.getValue()))
          .update();
      tx.afterCommit(() -> entryByConsumer.put(consumerId, entry));
      letters.getValue().forEach(letter -> entries.put(letter.id(), entry));
    }
    return entries;
  }

  private long insert(Transaction tx, int consumerId, long count, @Nullable Long redriveId)
      throws SQLException {
    return tx.sql("audit.record")
        .bind("consumer", consumerId)
        .bind("operator", operator)
        .bind("action", action.label())
        .bind("detail", detail)
        .bind("count", count)
        .bind("reason", reason)
        .bind("redrive", redriveId)
        .one(row -> row.getLong(1));
  }
}
