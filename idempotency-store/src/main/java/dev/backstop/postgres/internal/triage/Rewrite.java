package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.StoredEncryption;
import dev.backstop.postgres.internal.database.CipherException;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.ConsumerCodec;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One pass over all that a consumer has stored, which puts each value under the current key or in
 * clear. It keeps no place: a value shows its key, so a later pass only reads what is done.
 */
final class Rewrite {
  /** Live messages of a locked key wait, so a batch has to end within tens of milliseconds. */
  static final int PAGE = 200;

  private static final int BATCH_BYTES = 4 << 20;

  final int consumerId;
  final ConsumerCodec codec;
  private final @Nullable String keyId;
  private final UnaryOperator<String> storable;

  /** A table with values to rewrite, whose rows are known by a {@code K}. */
  interface Table<K> {
    /** The next rows, in order, without locks or payloads. Null asks for the first. */
    List<Row<K>> page(Transaction tx, @Nullable K after) throws SQLException;

    /** Rewrites those of these rows that still exist, and counts them. */
    StoredEncryption.Result rewrite(Transaction tx, List<K> rows) throws SQLException;
  }

  /** A row, with about how many bytes it has and whether it is to be rewritten. */
  record Row<K>(K key, long size, boolean wanted) {}

  /** Makes a row's new values, and gives what binds them to its update. */
  interface Recoder {
    Consumer<SqlCall> recode(ResultSet row) throws SQLException;
  }

  /**
   * @param keyId of the key that {@code codec} writes under; null if it writes in clear
   * @param storable makes a text fit for the database's encoding
   */
  Rewrite(
      int consumerId, ConsumerCodec codec, @Nullable String keyId, UnaryOperator<String> storable) {
    this.consumerId = consumerId;
    this.codec = codec;
    this.keyId = keyId;
    this.storable = storable;
  }

  StoredEncryption.Result run(TriageTransactions transactions, LongConsumer progress) {
    long[] counts = new long[2];
    Consumer<StoredEncryption.Result> count =
        batch -> {
          counts[0] += batch.rewritten();
          counts[1] += batch.unreadable();
          progress.accept(counts[0]);
        };
    // Edits move from messages to the applied ones, and timers to the outbox, so those come later.
    for (Table<?> table :
        List.of(
            new MessageRewrite(this),
            new AppliedEditRewrite(this),
            new StepRewrite(this),
            new TimerRewrite(this),
            new OutboxRewrite(this))) {
      run(transactions, table, count);
    }
    return new StoredEncryption.Result(counts[0], counts[1]);
  }

  private static <K> void run(
      TriageTransactions transactions, Table<K> table, Consumer<StoredEncryption.Result> count) {
    List<Row<K>> page = transactions.run(tx -> table.page(tx, null));
    while (!page.isEmpty()) {
      for (List<K> batch : batches(page)) {
        count.accept(transactions.change(tx -> table.rewrite(tx, batch)));
      }
      K last = page.get(page.size() - 1).key();
      // Ends at a short page, however fast rows are being added.
      page = page.size() < PAGE ? List.of() : transactions.run(tx -> table.page(tx, last));
    }
  }

  private static <K> List<List<K>> batches(List<Row<K>> page) {
    List<List<K>> batches = new ArrayList<>();
    long bytes = BATCH_BYTES;
    for (Row<K> row : page) {
      if (row.wanted()) {
        if (bytes >= BATCH_BYTES) {
          batches.add(new ArrayList<>());
          bytes = 0;
        }
        batches.get(batches.size() - 1).add(row.key());
        bytes += row.size();
      }
    }
    return batches;
  }

  /** Runs the update for each row that the query gives, unless the row cannot be decrypted. */
  static StoredEncryption.Result apply(SqlCall query, Recoder recoder, SqlCall update)
      throws SQLException {
    List<Optional<Consumer<SqlCall>>> rows =
        query.list(
            row -> {
              try {
                return Optional.of(recoder.recode(row));
              } catch (CipherException e) {
                if (!e.isAboutOneValue()) {
                  throw e;
                }
                return Optional.empty();
              }
            });
    List<Consumer<SqlCall>> readable = rows.stream().flatMap(Optional::stream).toList();
    update.updateEach(readable, (call, values) -> values.accept(call));
    return new StoredEncryption.Result(readable.size(), rows.size() - readable.size());
  }

  boolean owns(ResultSet row) throws SQLException {
    return row.getInt("consumer_id") == consumerId;
  }

  /** Whether a value that begins like this is to be rewritten. */
  boolean wants(byte @Nullable [] stored) {
    return stored != null && !isDone(ColumnCodec.keyIdOf(stored));
  }

  boolean wants(@Nullable String stored) {
    return stored != null && !stored.isEmpty() && !isDone(ColumnCodec.keyIdOf(stored));
  }

  /** The new form of a stored text. */
  @Nullable String text(ColumnCodec columns, @Nullable String stored) {
    String text = columns.decodeText(stored);
    return text == null ? null : columns.encodeText(storable.apply(text));
  }

  /** The new forms of a row's {@code payload} and {@code headers}, under those names. */
  static Consumer<SqlCall> payloadAndHeaders(ColumnCodec columns, ResultSet row)
      throws SQLException {
    byte[] stored = row.getBytes("headers");
    byte[] payload = columns.encodePayload(columns.decodePayload(row.getBytes("payload"), stored));
    byte[] headers = columns.encodeHeaders(columns.decodeHeaders(stored));
    return call -> call.bind("payload", payload).bind("headers", headers);
  }

  /** A key that has no name may be any. */
  private boolean isDone(@Nullable String under) {
    return Objects.equals(under, keyId) && !"".equals(keyId);
  }
}
