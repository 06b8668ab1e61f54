package dev.backstop.postgres.internal.triage;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.backstop.postgres.StoredEncryption;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.KeyRows;
import dev.backstop.postgres.internal.messages.MessageRef;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rewrites parked messages and dead letters, under the locks of their keys. */
final class MessageRewrite implements Rewrite.Table<MessageRef> {
  private static final List<String> TEXTS =
      List.of("reason", "stack_trace", "objection", "readable_view");

  private final Rewrite rewrite;

  MessageRewrite(Rewrite rewrite) {
    this.rewrite = rewrite;
  }

  @Override
  public List<Rewrite.Row<MessageRef>> page(Transaction tx, @Nullable MessageRef after)
      throws SQLException {
    return tx.sql("rewrite.messages_page")
        .bind("after", after == null ? 0 : after.id())
        .bind("limit", Rewrite.PAGE)
        .list(
            row ->
                new Rewrite.Row<>(
                    MessageRef.of(row), row.getLong("size"), rewrite.owns(row) && wanted(row)));
  }

  @Override
  public StoredEncryption.Result rewrite(Transaction tx, List<MessageRef> rows)
      throws SQLException {
    KeyRows keys = MessageRef.lockKeys(tx, rows);
    StoredEncryption.Result result =
        Rewrite.apply(
            tx.sql("rewrite.messages").bindLongs("ids", MessageRef.ids(rows)),
            this::recode,
            tx.sql("rewrite.set_message"));
    if (result.rewritten() < rows.size()) {
      keys.refresh();
    }
    return result;
  }

  private boolean wanted(ResultSet row) throws SQLException {
    for (String column : TEXTS) {
      if (rewrite.wants(row.getString(column))) {
        return true;
      }
    }
    return rewrite.wants(row.getBytes("headers"))
        || rewrite.wants(row.getBytes("edited_payload"))
        || history(row).findValuesAsText("reason").stream().anyMatch(rewrite::wants);
  }

  private Consumer<SqlCall> recode(ResultSet row) throws SQLException {
    long id = row.getLong("id");
    ColumnCodec columns = rewrite.codec.message(row.getObject("origin_hash", UUID.class));
    byte[] edit = columns.encodeEdit(columns.decodeEdit(row.getBytes("edited_payload")));
    String reason = rewrite.text(columns, row.getString("reason"));
    String stackTrace = rewrite.text(columns, row.getString("stack_trace"));
    String objection = rewrite.text(columns, row.getString("objection"));
    String view = rewrite.text(columns, row.getString("readable_view"));
    JsonNode history = history(row);
    for (JsonNode attempt : history) {
      if (attempt instanceof ObjectNode fields && attempt.hasNonNull("reason")) {
        fields.put("reason", rewrite.text(columns, attempt.get("reason").asText()));
      }
    }
    return Rewrite.payloadAndHeaders(columns, row)
        .andThen(
            call ->
                call.bind("id", id)
                    .bind("edit", edit)
                    .bind("reason", reason)
                    .bind("stackTrace", stackTrace)
                    .bind("objection", objection)
                    .bind("view", view)
                    .bind("history", history.toString()));
  }

  private static JsonNode history(ResultSet row) throws SQLException {
    try {
      return ExportJson.MAPPER.readTree(row.getString("history"));
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("a jsonb column holds JSON", e);
    }
  }
}
