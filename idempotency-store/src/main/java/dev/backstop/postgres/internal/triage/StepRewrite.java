package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.StoredEncryption;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rewrites the results of steps. */
final class StepRewrite implements Rewrite.Table<StepRewrite.Key> {
  private static final Key BEFORE_ALL = new Key(new UUID(0, 0), "");

  private final Rewrite rewrite;

  record Key(UUID inboxHash, String name) {
    static Key of(ResultSet row) throws SQLException {
      return new Key(row.getObject("inbox_hash", UUID.class), row.getString("name"));
    }
  }

  StepRewrite(Rewrite rewrite) {
    this.rewrite = rewrite;
  }

  @Override
  public List<Rewrite.Row<Key>> page(Transaction tx, @Nullable Key after) throws SQLException {
    Key from = Objects.requireNonNullElse(after, BEFORE_ALL);
    return tx.sql("rewrite.steps_page")
        .bind("inboxHash", from.inboxHash())
        .bind("name", from.name())
        .bind("limit", Rewrite.PAGE)
        .list(
            row ->
                new Rewrite.Row<>(
                    Key.of(row),
                    row.getLong("size"),
                    rewrite.owns(row) && rewrite.wants(row.getBytes("result"))));
  }

  @Override
  public StoredEncryption.Result rewrite(Transaction tx, List<Key> rows) throws SQLException {
    return Rewrite.apply(
        tx.sql("rewrite.lock_steps")
            .bindUuids("inboxHashes", rows.stream().map(Key::inboxHash).toList())
            .bindTexts("names", rows.stream().map(Key::name).toList()),
        this::recode,
        tx.sql("rewrite.set_step"));
  }

  private Consumer<SqlCall> recode(ResultSet row) throws SQLException {
    Key key = Key.of(row);
    ColumnCodec columns = rewrite.codec.step(key.inboxHash(), key.name());
    byte[] result = columns.encodeResult(columns.decodeResult(row.getBytes("result")));
    return call ->
        call.bind("inboxHash", key.inboxHash()).bind("name", key.name()).bind("result", result);
  }
}
