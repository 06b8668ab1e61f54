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

/** Rewrites the edits that are kept, for a reprocess, after their messages were applied. */
final class AppliedEditRewrite implements Rewrite.Table<UUID> {
  private final Rewrite rewrite;

  AppliedEditRewrite(Rewrite rewrite) {
    this.rewrite = rewrite;
  }

  @Override
  public List<Rewrite.Row<UUID>> page(Transaction tx, @Nullable UUID after) throws SQLException {
    return tx.sql("rewrite.applied_edits_page")
        .bind("after", Objects.requireNonNullElse(after, new UUID(0, 0)))
        .bind("limit", Rewrite.PAGE)
        .list(
            row ->
                new Rewrite.Row<>(
                    row.getObject("origin_hash", UUID.class),
                    row.getLong("size"),
                    rewrite.owns(row) && rewrite.wants(row.getBytes("payload"))));
  }

  @Override
  public StoredEncryption.Result rewrite(Transaction tx, List<UUID> rows) throws SQLException {
    return Rewrite.apply(
        tx.sql("rewrite.lock_applied_edits").bindUuids("origins", rows),
        this::recode,
        tx.sql("rewrite.set_applied_edit"));
  }

  private Consumer<SqlCall> recode(ResultSet row) throws SQLException {
    UUID origin = row.getObject("origin_hash", UUID.class);
    ColumnCodec columns = rewrite.codec.message(origin);
    byte[] edit = columns.encodeEdit(columns.decodeEdit(row.getBytes("payload")));
    return call -> call.bind("origin", origin).bind("payload", edit);
  }
}
