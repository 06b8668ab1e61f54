package dev.backstop.postgres.internal.triage;

import dev.backstop.spi.StoredText;
import dev.backstop.triage.Action;
import dev.backstop.triage.AuditEntry;
import dev.backstop.triage.Page;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** One change's entries in the audit trail: one for each consumer that it touches. */
final class Audit {
  /** The operator of the changes that Backstop makes by itself. */
  static final String SYSTEM = "backstop";

  private final String operator;
  private final Action action;
  private final String detail;
  private final String reason;
  private final Map<Integer, Long> entryByConsumer = new HashMap<>();

  Audit(String operator, Action action, String detail, String reason) {
    this.operator = operator;
    this.action = action;
    this.detail = StoredText.of(detail, 2000);
    this.reason = Problems.reason(reason);
  }

  String reason() {
    return reason;
  }

  /** Records a change that names no dead letter. */
  void record(Tx tx, int consumerId) {
    insert(tx, consumerId, 0, null);
  }

  /** Records a change to a redrive. */
  void record(Tx tx, int consumerId, long redriveId, long count) {
    insert(tx, consumerId, count, redriveId);
  }

  /** Adds the dead letters that this transaction changed. */
  void record(Tx tx, List<Candidate> changed) {
    changed.stream()
        .collect(Collectors.groupingBy(Candidate::consumerId))
        .forEach(
            (consumerId, letters) -> {
              Long known = entryByConsumer.get(consumerId);
              long entry = known == null ? insert(tx, consumerId, 0, null) : known;
              tx.update("record-batch")
                  .bind("audit", entry)
                  .bindArray("ids", Long.class, Candidate.ids(letters))
                  .execute();
              tx.afterCommit(() -> entryByConsumer.put(consumerId, entry));
            });
  }

  private long insert(Tx tx, int consumerId, long count, @Nullable Long redriveId) {
    return tx.query("record")
        .bind("consumer", consumerId)
        .bind("operator", operator)
        .bind("action", action.label())
        .bind("detail", detail)
        .bind("count", count)
        .bind("reason", reason)
        .bind("redrive", redriveId)
        .mapTo(Long.class)
        .one();
  }

  static Page<AuditEntry> page(Tx tx, @Nullable String consumer, long before, int limit) {
    Integer consumerId = KnownConsumer.idOrNull(tx, consumer);
    Query query =
        tx.scan("audit")
            .bind("consumer", consumerId)
            .bind("before", before == 0 ? Long.MAX_VALUE : before)
            .bind("limit", Problems.pageSize(limit) + 1);
    return Rows.page(entries(query), limit, AuditEntry::id);
  }

  static List<AuditEntry> of(Tx tx, long messageId) {
    return entries(tx.scan("audit-of").bind("id", messageId));
  }

  private static List<AuditEntry> entries(Query query) {
    return query
        .map(
            (row, ctx) ->
                new AuditEntry(
                    row.getLong("id"),
                    Rows.instant(row, "at"),
                    row.getString("operator"),
                    row.getString("database_user"),
                    Action.ofLabel(row.getString("action")),
                    row.getString("consumer"),
                    row.getString("detail"),
                    row.getLong("count"),
                    row.getString("reason")))
        .list();
  }
}
