package dev.backstop.postgres.internal.triage;

import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.StoredEncryption;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rewrites timers. */
final class TimerRewrite implements Rewrite.Table<TimerRewrite.Key> {
  private static final Key BEFORE_ALL = new Key("", Instant.EPOCH, 0, false);

  private final Rewrite rewrite;

  /** {@code dueSoon} is whether a relay could move it before a batch has committed. */
  record Key(String destination, Instant dueAt, long id, boolean dueSoon) {
    static Key of(ResultSet row) throws SQLException {
      return new Key(
          row.getString("destination"),
          Columns.instant(row, "due_at"),
          row.getLong("id"),
          row.getBoolean("due_soon"));
    }
  }

  TimerRewrite(Rewrite rewrite) {
    this.rewrite = rewrite;
  }

  @Override
  public List<Rewrite.Row<Key>> page(Transaction tx, @Nullable Key after) throws SQLException {
    return bind(tx.sql("rewrite.timers_page"), Objects.requireNonNullElse(after, BEFORE_ALL))
        .bind("limit", Rewrite.PAGE)
        .list(
            row ->
                new Rewrite.Row<>(
                    Key.of(row), row.getLong("size"), rewrite.wants(row.getBytes("headers"))));
  }

  @Override
  public StoredEncryption.Result rewrite(Transaction tx, List<Key> rows) throws SQLException {
    if (rows.stream().anyMatch(Key::dueSoon)) {
      tx.sql("rewrite.hold_timers").update();
    }
    Map<Long, Key> byId = rows.stream().collect(Collectors.toMap(Key::id, key -> key));
    return Rewrite.apply(
        tx.sql("rewrite.timers")
            .bind("consumer", rewrite.consumerId)
            .bindTexts("destinations", rows.stream().map(Key::destination).toList())
            .bindTexts(
                "dueAt", rows.stream().map(key -> key.dueAt().toString().replace("+", "")).toList())
            .bindLongs("ids", rows.stream().map(Key::id).toList()),
        row -> {
          Key key = requireNonNull(byId.get(row.getLong("id")));
          ColumnCodec columns = rewrite.codec.published(row.getObject("message_id", UUID.class));
          return Rewrite.payloadAndHeaders(columns, row).andThen(call -> bind(call, key));
        },
        tx.sql("rewrite.set_timer"));
  }

  private SqlCall bind(SqlCall call, Key key) {
    return call.bind("consumer", rewrite.consumerId)
        .bind("destination", key.destination())
        .bind("dueAt", key.dueAt())
        .bind("id", key.id());
  }
}
