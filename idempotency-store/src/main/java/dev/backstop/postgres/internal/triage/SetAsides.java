package dev.backstop.postgres.internal.triage;

import dev.backstop.triage.Action;
import dev.backstop.triage.Page;
import dev.backstop.triage.SetAside;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The published messages that their broker will not accept. */
final class SetAsides {
  private SetAsides() {}

  static Page<SetAside> page(Tx tx, @Nullable String consumer, long after, int limit) {
    Integer consumerId = KnownConsumer.idOrNull(tx, consumer);
    List<SetAside> rows =
        tx.scan("list-set-aside")
            .bind("consumer", consumerId)
            .bind("after", after)
            .bind("limit", Problems.pageSize(limit) + 1)
            .map(
                (row, ctx) ->
                    new SetAside(
                        row.getLong("id"),
                        row.getString("consumer"),
                        row.getString("destination"),
                        row.getBytes("key"),
                        row.getInt("size"),
                        Rows.instant(row, "set_aside_at"),
                        Rows.text(row, "reason")))
            .list();
    return Rows.page(rows, limit, SetAside::id);
  }

  static void change(Tx tx, String operator, Action action, long id, String reason) {
    Map.Entry<Integer, String> changed =
        tx.query(action.label())
            .bind("id", id)
            .map((row, ctx) -> Map.entry(row.getInt("consumer_id"), row.getString("destination")))
            .findOne()
            .orElseThrow(
                () ->
                    Problems.notFound(
                        "no outbox message %d is set aside; 'outbox' shows those that are", id));
    new Audit(operator, action, "outbox=" + id + " destination=" + changed.getValue(), reason)
        .record(tx, changed.getKey());
  }
}
