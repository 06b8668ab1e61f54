package dev.backstop.postgres.internal.replay;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.AutoRedrives;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans and starts the replays of {@code autoRedrive}. Instances take turns at that. */
record PostgresAutoRedrives(Scope scope, UUID instanceId) implements AutoRedrives {

  @Override
  public boolean rehearseUntried() {
    return scope
        .database()
        .transaction(
            Limits.LONG,
            tx -> {
              if (untried(tx).length == 0) {
                return false;
              }
              takeTurn(tx);
              long[] ids = untried(tx);
              if (ids.length == 0) {
                return false;
              }
              String version = scope.registration().version();
              long id =
                  create(
                      tx,
                      Redrive.Kind.REHEARSAL,
                      version,
                      "untried by version " + version,
                      RedriveOptions.defaults().canary(0),
                      null);
              RedriveRows.planRehearsal(tx, id, ids);
              RedriveRows.start(
                  tx, id, AuditedChange.SYSTEM, "autoRedrive: version " + version + " is running");
              return true;
            });
  }

  @Override
  public List<Retryable> retryable() {
    return scope
        .database()
        .transaction(
            Limits.LONG,
            tx ->
                tx.sql("automatic.retryable_causes")
                    .bind("consumer", scope.consumerId())
                    .list(
                        row ->
                            new Retryable(
                                row.getString("cause"),
                                Columns.age(row, "since_oldest"),
                                row.getLong("last_id"),
                                row.getInt("fruitless"),
                                row.getObject("since_last") == null
                                    ? null
                                    : Columns.age(row, "since_last"))));
  }

  @Override
  public boolean retry(Retryable cause, Duration failedBefore, boolean probe) {
    return scope
        .database()
        .transaction(
            Limits.LONG,
            tx -> {
              takeTurn(tx);
              long[] due =
                  ids(
                      tx.sql("automatic.retryable")
                          .bind("consumer", scope.consumerId())
                          .bind("cause", cause.cause())
                          .bind("failedBefore", failedBefore.toMillis())
                          .bind("lastId", cause.lastRedriveId()));
              long[] ids =
                  ids(
                      tx.sql("automatic.least_tried")
                          .bindArray("ids", "int8", inKeyOrder(tx, due)));
              if (ids.length == 0) {
                return false;
              }
              RedriveOptions options = RedriveOptions.defaults().canary(1);
              long id =
                  create(
                      tx,
                      Redrive.Kind.REDRIVE,
                      null,
                      "cause=" + cause.cause(),
                      options,
                      cause.cause());
              start(
                  tx,
                  id,
                  probe ? new long[] {ids[0]} : ids,
                  options,
                  probe
                      ? "autoRedrive: one is tried, to see whether the outage is over"
                      : "autoRedrive: the outage seems to be over");
              return true;
            });
  }

  /** Starts the redrive that follows an automatic rehearsal, on the same version. */
  void redrivePassed(Transaction tx, long rehearsalId) throws SQLException {
    long[] ids = inKeyOrder(tx, ids(tx.sql("automatic.passed").bind("redrive", rehearsalId)));
    if (ids.length > 0) {
      String version = scope.registration().version();
      RedriveOptions options = RedriveOptions.defaults();
      long id =
          create(
              tx, Redrive.Kind.REDRIVE, version, "passed rehearsal=" + rehearsalId, options, null);
      start(tx, id, ids, options, "autoRedrive: they passed their rehearsal on version " + version);
    }
  }

  private long create(
      Transaction tx,
      Redrive.Kind kind,
      @Nullable String version,
      String what,
      RedriveOptions options,
      @Nullable String cause)
      throws SQLException {
    long id =
        RedriveRows.create(
            tx, scope.consumerId(), kind, version, AuditedChange.SYSTEM, what, options);
    tx.sql("automatic.mark")
        .bind("redrive", id)
        .bind("cause", cause)
        .bind("instance", instanceId)
        .update();
    return id;
  }

  /** Plans as for an operator who names these ids. */
  private void start(Transaction tx, long id, long[] ids, RedriveOptions options, String reason)
      throws SQLException {
    SqlCall plan =
        tx.sql("filtered.plan_items")
            .bind("consumer", scope.consumerId())
            .bindArray("ids", "int8", ids)
            .bind("key", (byte[]) null)
            .bind("since", (Instant) null)
            .bind("until", (Instant) null)
            .bind("limit", (Number) null)
            .bindTexts("unread", List.of())
            .bind("redrive", id)
            .bind("canary", options.canary());
    Stream.of("cause", "kind", "verdict").forEach(unset -> plan.bind(unset, (String) null));
    long total =
        plan.list(row -> row.getString("obstacle") == null ? row.getLong("count") : 0).stream()
            .mapToLong(Long::longValue)
            .sum();
    if (total == 0) {
      tx.sql("redrives.delete").bind("redrive", id).update();
    } else {
      tx.sql("redrives.set_total").bind("redrive", id).bind("total", total).update();
      RedriveRows.start(tx, id, AuditedChange.SYSTEM, reason);
    }
  }

  private void takeTurn(Transaction tx) throws SQLException {
    tx.sql("replays.take_turn").bind("consumer", (long) scope.consumerId()).forEach(row -> {});
  }

  private long[] untried(Transaction tx) throws SQLException {
    return ids(
        tx.sql("automatic.untried")
            .bind("consumer", scope.consumerId())
            .bind("version", scope.registration().version())
            .bindTexts("sources", scope.registration().sources()));
  }

  private long[] inKeyOrder(Transaction tx, long[] ids) throws SQLException {
    return ids(
        tx.sql("automatic.in_key_order")
            .bind("consumer", scope.consumerId())
            .bindArray("ids", "int8", ids));
  }

  private static long[] ids(SqlCall query) throws SQLException {
    LongStream.Builder ids = LongStream.builder();
    query.forEach(row -> ids.add(row.getLong(1)));
    return ids.build().toArray();
  }
}
