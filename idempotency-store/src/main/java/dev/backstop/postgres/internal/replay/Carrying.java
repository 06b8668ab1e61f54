package dev.backstop.postgres.internal.replay;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Replays;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** One instance as the carrier of replays, whose changes count only while it still is that. */
record Carrying(Scope scope, UUID instanceId) {

  /** A change to a replay, given its row. */
  interface Change<R> {
    R make(Transaction tx, ResultSet replay) throws SQLException;
  }

  /**
   * Makes it under the lock of the replay's row. Empty if that has ended, or has another carrier.
   */
  <R> Optional<R> change(long id, Limits limits, Change<R> change) {
    return scope
        .database()
        .transaction(
            limits,
            tx ->
                tx.sql("replays.lock_carried")
                    .bind("redrive", id)
                    .bind("instance", instanceId)
                    .first(row -> change.make(tx, row)));
  }

  /** Like {@link #change}, with no result. */
  boolean apply(long id, Database.Work<?> work) {
    return change(
            id,
            Limits.SHORT,
            (tx, replay) -> {
              work.in(tx);
              return true;
            })
        .isPresent();
  }

  static void setCursors(Transaction tx, long id, List<Replays.Cursor> cursors)
      throws SQLException {
    tx.sql("replays.set_cursor")
        .updateEach(
            cursors,
            (call, cursor) ->
                call.bind("redrive", id)
                    .bind("topic", cursor.partition().topic())
                    .bind("partition", cursor.partition().number())
                    .bind("next", cursor.position())
                    .bind("end", cursor.end()));
    estimateTotal(tx, id);
  }

  static int estimateTotal(Transaction tx, long id) throws SQLException {
    return tx.sql("replays.estimate_total").bind("redrive", id).update();
  }

  /** Says whether the replay has now counted as many as its total. */
  static boolean addResults(Transaction tx, long id, long processed, long failed, long skipped)
      throws SQLException {
    return tx.sql("replays.add_results")
        .bind("redrive", id)
        .bind("processed", processed)
        .bind("failed", failed)
        .bind("skipped", skipped)
        .one(row -> row.getBoolean(1));
  }

  static void addCounts(Transaction tx, long id, String what, Map<String, Long> byName)
      throws SQLException {
    tx.sql("replays.add_count")
        .updateEach(
            byName.entrySet(),
            (call, count) ->
                call.bind("redrive", id)
                    .bind("what", what)
                    .bind("name", count.getKey())
                    .bind("count", count.getValue()));
  }

  /** Adds dead letters to the replay's one entry for those that it changes. */
  static void audit(Transaction tx, ResultSet replay, AuditedChange change, List<Long> ids)
      throws SQLException {
    if (ids.isEmpty()) {
      return;
    }
    long id = replay.getLong("id");
    long entry = replay.getLong("audit_id");
    if (entry == 0) {
      entry = change.record(tx, replay.getInt("consumer_id"), id, 0);
      tx.sql("replays.set_audit").bind("redrive", id).bind("audit", entry).update();
    }
    tx.sql("audit.record_batch").bind("audit", entry).bindLongs("ids", ids).update();
  }
}
