package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.StoredEncryption;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rewrites the published messages that wait to be sent, or are set aside. */
final class OutboxRewrite implements Rewrite.Table<Long> {
  private final Rewrite rewrite;

  OutboxRewrite(Rewrite rewrite) {
    this.rewrite = rewrite;
  }

  @Override
  public List<Rewrite.Row<Long>> page(Transaction tx, @Nullable Long after) throws SQLException {
    return tx.sql("rewrite.outbox_page")
        .bind("after", after == null ? 0 : after)
        .bind("limit", Rewrite.PAGE)
        .list(row -> new Rewrite.Row<>(row.getLong("id"), row.getLong("size"), wanted(row)));
  }

  @Override
  public StoredEncryption.Result rewrite(Transaction tx, List<Long> rows) throws SQLException {
    return Rewrite.apply(
        tx.sql("rewrite.lock_outbox").bindLongs("ids", rows),
        this::recode,
        tx.sql("rewrite.set_outbox"));
  }

  private boolean wanted(ResultSet row) throws SQLException {
    return rewrite.owns(row)
        && (rewrite.wants(row.getBytes("headers")) || rewrite.wants(row.getString("reason")));
  }

  private Consumer<SqlCall> recode(ResultSet row) throws SQLException {
    long id = row.getLong("id");
    String reason = rewrite.text(rewrite.codec.sending(id), row.getString("reason"));
    return Rewrite.payloadAndHeaders(
            rewrite.codec.published(row.getObject("message_id", UUID.class)), row)
        .andThen(call -> call.bind("id", id).bind("reason", reason));
  }
}
