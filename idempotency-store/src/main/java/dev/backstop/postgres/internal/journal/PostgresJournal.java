package dev.backstop.postgres.internal.journal;

import dev.backstop.PermanentException;
import dev.backstop.postgres.internal.database.CipherException;
import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Journal;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreRefusedException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code step}. It takes no lock on a key or inbox row, so it never waits for a handler.
 */
public final class PostgresJournal implements Journal {
  private final Scope scope;

  public PostgresJournal(Scope scope) {
    this.scope = scope;
  }

  @Override
  public boolean reserve(Claim claim, UUID originHash) {
    List<Reservations.Request> request =
        claim.toReserve().stream().map(each -> new Reservations.Request(each, originHash)).toList();
    return run(tx -> Reservations.reserve(tx, scope.consumerId(), request)).isEmpty();
  }

  @Override
  public Step intend(Intent intent, UUID originHash, Duration deadline) {
    try {
      return insert(intent, originHash, deadline);
    } catch (StoreRefusedException e) {
      if (SqlErrors.isUntranslatable(e)) {
        throw new PermanentException(
            "the database's encoding cannot hold the name of step '%s'; name it in ASCII"
                .formatted(intent.step()));
      }
      throw e;
    }
  }

  private Step insert(Intent intent, UUID originHash, Duration deadline) {
    return run(
        tx ->
            bind(tx.sql("journal.intend"), intent)
                .bind("consumer", scope.consumerId())
                .bind("instance", scope.registration().instance())
                .bind("originHash", originHash)
                .bind("deadline", deadline.toMillis())
                .one(this::step));
  }

  @Override
  public boolean record(Intent intent, byte @Nullable [] result) {
    byte[] stored = scope.codec().step(intent.inboxHash(), intent.step()).encodeResult(result);
    int changed =
        run(
            tx ->
                bind(tx.sql("journal.record"), intent)
                    .bind("consumer", scope.consumerId())
                    .bind("instance", scope.registration().instance())
                    .bind("result", stored)
                    .update());
    return changed == 1;
  }

  @Override
  public void clear(Intent intent) {
    run(tx -> bind(tx.sql("journal.clear"), intent).update());
  }

  @Override
  public void abandon(Intent intent) {
    run(tx -> bind(tx.sql("journal.abandon"), intent).update());
  }

  @Override
  public List<Step> steps(UUID inboxHash) {
    return run(tx -> tx.sql("journal.steps").bind("inboxHash", inboxHash).list(this::step));
  }

  /** Returns how many expired rows it looked at. */
  public int prune(Transaction tx, int batch) throws SQLException {
    return tx.sql("journal.prune")
        .bind("consumer", scope.consumerId())
        .bind("attempt", scope.messageLimits().total().toMillis())
        .bind("batch", batch)
        .one(row -> row.getInt(1));
  }

  private <R> R run(Database.Work<R> work) {
    return scope.database().transaction(Limits.SHORT, work);
  }

  private static SqlCall bind(SqlCall call, Intent intent) {
    return call.bind("inboxHash", intent.inboxHash())
        .bind("name", intent.step())
        .bind("nonce", intent.nonce());
  }

  private Step step(ResultSet row) throws SQLException {
    return new Step(
        row.getString("name"),
        row.getObject("nonce", UUID.class),
        row.getBoolean("happened"),
        result(row),
        row.getString("instance"),
        Duration.ofMillis(row.getLong("until_deadline")));
  }

  /** A result that cannot be decrypted makes its message wait, and no other. */
  private byte @Nullable [] result(ResultSet row) throws SQLException {
    String name = row.getString("name");
    try {
      return scope
          .codec()
          .step(row.getObject("inbox_hash", UUID.class), name)
          .decodeResult(row.getBytes("result"));
    } catch (CipherException e) {
      throw new StoreBusyException(
          scope.encryption().unreadable("the result of step '" + name + "'", e), null);
    }
  }
}
