package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.database.CipherException;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The payload that a stored message would run with.
 *
 * @param bytes null for a tombstone
 * @param view its readable view, or null
 */
@SuppressWarnings("ArrayRecordComponent") // copying every payload would cost more than it protects
record StoredPayload(long id, byte @Nullable [] bytes, @Nullable String view) {
  private static final int BYTES_AT_ONCE = 4 << 20;

  /** Passes on those of these messages that still exist, in order and outside any transaction. */
  static void forEach(
      TriageTransactions transactions, List<Long> ids, Consumer<StoredPayload> action) {
    for (List<Long> part : transactions.run(tx -> parts(tx, ids))) {
      transactions.run(tx -> read(tx, "payloads.read", part)).forEach(action);
    }
  }

  /** The same in no order, and each edited message once more, with its original payload. */
  static void forEachWithOriginals(
      TriageTransactions transactions, List<Long> ids, Consumer<StoredPayload> action) {
    for (List<Long> part : transactions.run(tx -> parts(tx, ids))) {
      transactions.run(tx -> read(tx, "payloads.read_with_originals", part)).forEach(action);
    }
  }

  /** The same, for a transaction that has locked the messages. */
  static void forEach(Transaction tx, List<Long> ids, Consumer<StoredPayload> action)
      throws SQLException {
    for (List<Long> part : parts(tx, ids)) {
      read(tx, "payloads.read", part).forEach(action);
    }
  }

  /** The same, leaving out those that cannot be decrypted. */
  static void forEachReadable(Transaction tx, List<Long> ids, Consumer<StoredPayload> action)
      throws SQLException {
    for (List<Long> part : parts(tx, ids)) {
      tx.sql("payloads.read")
          .bindLongs("ids", part)
          .forEach(row -> ifReadable(row, tx).ifPresent(action));
    }
  }

  private static Optional<StoredPayload> ifReadable(ResultSet row, Transaction tx)
      throws SQLException {
    try {
      return Optional.of(of(row, tx.codecOfMessage(row)));
    } catch (CipherException e) {
      return Optional.empty();
    }
  }

  /** Splits the ids so that each part's payloads fit a small heap. */
  static List<List<Long>> parts(Transaction tx, List<Long> ids) throws SQLException {
    return tx.sql("payloads.parts")
        .bindLongs("ids", ids)
        .bind("bytes", BYTES_AT_ONCE)
        .list(row -> Columns.ids(row, "ids"));
  }

  private static List<StoredPayload> read(Transaction tx, String statement, List<Long> ids)
      throws SQLException {
    return tx.sql(statement).bindLongs("ids", ids).list(row -> orRefuse(row, tx));
  }

  private static StoredPayload orRefuse(ResultSet row, Transaction tx) throws SQLException {
    try {
      return of(row, tx.codecOfMessage(row));
    } catch (CipherException e) {
      throw TriageErrors.withoutKey(row.getLong("id"), e);
    }
  }

  private static StoredPayload of(ResultSet row, ColumnCodec codec) throws SQLException {
    byte[] stored = row.getBytes("payload");
    return new StoredPayload(
        row.getLong("id"),
        row.getBoolean("edited")
            ? codec.decodeEdit(stored)
            : codec.decodePayload(stored, row.getBytes("headers")),
        codec.decodeText(row.getString("readable_view")));
  }
}
