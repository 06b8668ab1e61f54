package dev.backstop.postgres.internal.journal;

import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Sql;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Journal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code step}. It takes no lock on a key or inbox row, so it never waits for a handler.
 */
public final class PostgresJournal implements Journal {
  private final Scope scope;
  private final Sql sql;

  public PostgresJournal(Scope scope) {
    this.scope = scope;
    this.sql = scope.database().sql("journal.sql");
  }

  @Override
  public Step intend(Intent intent, UUID originHash, Duration deadline) {
    return run(
        handle ->
            bind(handle.createQuery(sql.get("intend")), intent)
                .bind("consumer", scope.consumerId())
                .bind("instance", scope.registration().instance())
                .bind("originHash", originHash)
                .bind("deadline", deadline.toMillis())
                .map(PostgresJournal::step)
                .one());
  }

  @Override
  public boolean record(Intent intent, byte @Nullable [] result) {
    int changed =
        run(
            handle ->
                bind(handle.createUpdate(sql.get("record")), intent)
                    .bind("consumer", scope.consumerId())
                    .bind("instance", scope.registration().instance())
                    .bind("result", result)
                    .execute());
    return changed == 1;
  }

  @Override
  public void clear(Intent intent) {
    run(handle -> bind(handle.createUpdate(sql.get("clear")), intent).execute());
  }

  @Override
  public void abandon(Intent intent) {
    run(handle -> bind(handle.createUpdate(sql.get("abandon")), intent).execute());
  }

  @Override
  public List<Step> steps(UUID inboxHash) {
    return run(
        handle ->
            handle
                .createQuery(sql.get("steps"))
                .bind("inboxHash", inboxHash)
                .map(PostgresJournal::step)
                .list());
  }

  /** Returns how many expired rows it looked at. */
  public int prune(Transaction tx, int batch) throws SQLException {
    return tx.pointLookups()
        .handle()
        .createQuery(sql.get("prune"))
        .bind("consumer", scope.consumerId())
        .bind("retention", scope.registration().retention().toMillis())
        .bind("batch", batch)
        .mapTo(Integer.class)
        .one();
  }

  private <R> R run(Function<Handle, R> work) {
    return scope.database().transaction(Limits.SHORT, tx -> work.apply(tx.pointLookups().handle()));
  }

  private static <S extends SqlStatement<S>> S bind(S statement, Intent intent) {
    return statement
        .bind("inboxHash", intent.inboxHash())
        .bind("name", intent.step())
        .bind("nonce", intent.nonce());
  }

  private static Step step(ResultSet row, StatementContext context) throws SQLException {
    return new Step(
        row.getString("name"),
        row.getObject("nonce", UUID.class),
        row.getBoolean("happened"),
        row.getBytes("result"),
        row.getString("instance"),
        Duration.ofMillis(row.getLong("until_deadline")));
  }
}
