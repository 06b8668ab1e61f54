package dev.backstop.postgres.internal.replay;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Labels;
import dev.backstop.spi.StoredText;
import dev.backstop.triage.Action;
import dev.backstop.triage.Redrive.Kind;
import dev.backstop.triage.Redrive.State;
import dev.backstop.triage.RedriveOptions;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Makes, starts, reads and ends a row of the table {@code redrive}, for the engine and for
 * operators alike.
 */
public final class RedriveRows {
  private RedriveRows() {}

  public static State state(ResultSet row) throws SQLException {
    return Labels.parse(State.class, "redrive state", row.getString("state"));
  }

  public static Kind kind(ResultSet row) throws SQLException {
    return Labels.parse(Kind.class, "kind of replay", row.getString("kind"));
  }

  /**
   * Adds a replay as a plan with no items, and gives its id.
   *
   * @param version the only one that may run it; null if any may
   * @param what it is about, in words
   */
  public static long create(
      Transaction tx,
      int consumerId,
      Kind kind,
      @Nullable String version,
      String operator,
      String what,
      RedriveOptions options)
      throws SQLException {
    return tx.sql("redrives.create")
        .bind("consumer", consumerId)
        .bind("kind", kind.label())
        .bind("version", version)
        .bind("operator", operator)
        .bind("filter", StoredText.of(what, 2000))
        .bind("limit", options.limit().isPresent() ? options.limit().getAsLong() : null)
        .bind("rate", options.rate().isPresent() ? options.rate().getAsDouble() : null)
        .bind("canary", options.canary())
        .bind("holdsKeys", !options.letsPass())
        .one(row -> row.getLong(1));
  }

  /** Starts a plan, and records that in the audit trail. */
  public static void start(Transaction tx, long id, String operator, String reason)
      throws SQLException {
    record Started(int consumerId, Kind kind, String filter, long total) {}
    Started started =
        tx.sql("redrives.confirm")
            .bind("redrive", id)
            .bind("operator", operator)
            .bind("reason", reason)
            .one(
                row ->
                    new Started(
                        row.getInt("consumer_id"),
                        kind(row),
                        row.getString("filter"),
                        row.getLong("total")));
    Action action =
        switch (started.kind) {
          case REDRIVE -> Action.REDRIVE;
          case REHEARSAL -> Action.REHEARSE;
          case RECONCILIATION -> Action.RECONCILE;
          case REPROCESS -> Action.REPROCESS;
        };
    new AuditedChange(
            operator, action, started.kind.label() + "=" + id + " " + started.filter, reason)
        .record(tx, started.consumerId, id, started.total);
  }

  /** Gives a rehearsal its dead letters, and says how many of them are still there. */
  public static long planRehearsal(Transaction tx, long id, long[] deadLetterIds)
      throws SQLException {
    long total =
        tx.sql("rehearsals.plan_items")
            .bind("redrive", id)
            .bindArray("ids", "int8", deadLetterIds)
            .update();
    tx.sql("redrives.set_total").bind("redrive", id).bind("total", total).update();
    return total;
  }

  /** Ends a replay that cannot go on. */
  static void stop(Transaction tx, long id, String because) throws SQLException {
    String words = StoredText.line(because, 1000, ' ');
    end(tx, id, State.STOPPED, words);
    auditStop(tx, id, words);
  }

  static void auditStop(Transaction tx, long id, String because) throws SQLException {
    tx.sql("redrives.audit_stop")
        .bind("redrive", id)
        .bind("operator", AuditedChange.SYSTEM)
        .bind("because", because)
        .update();
  }

  public static RedriveOptions options(ResultSet row) throws SQLException {
    RedriveOptions options = RedriveOptions.defaults().canary(row.getInt("canary"));
    options = row.getBoolean("holds_keys") ? options : options.letPass();
    long limit = row.getLong("max_messages");
    double rate = row.getDouble("rate");
    options = limit > 0 ? options.limit(limit) : options;
    return rate > 0 ? options.rate(rate) : options;
  }

  public static void end(Transaction tx, long id, State state, @Nullable String because)
      throws SQLException {
    tx.sql("redrives.end")
        .bind("redrive", id)
        .bind("state", state.label())
        .bind("because", because)
        .update();
  }
}
