package dev.backstop.postgres.internal.outbox;

import dev.backstop.OutgoingMessage;
import dev.backstop.postgres.internal.database.AsciiText;
import dev.backstop.postgres.internal.database.HeaderCodec;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Sql;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Outbox;
import dev.backstop.spi.Write;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jdbi.v3.core.statement.StatementContext;

/** The tables {@code outbox} and {@code relay}, as one instance uses them. */
public final class PostgresOutbox implements Outbox {
  private final Scope scope;
  private final Sql sql;
  private final UUID token = UUID.randomUUID();

  public PostgresOutbox(Scope scope) {
    this.scope = scope;
    this.sql = scope.database().sql("outbox.sql");
  }

  @Override
  public Write add(
      String destination, UUID inboxHash, boolean isCopy, UUID id, OutgoingMessage message) {
    byte[] key = message.key();
    return new Write(
        sql.get("add"),
        Arrays.asList(
            scope.consumerId(),
            destination,
            inboxHash,
            isCopy,
            id,
            key == null ? id.getLeastSignificantBits() : Hashes.digest(key),
            key,
            message.payload(),
            HeaderCodec.encode(message.headers())));
  }

  @Override
  public boolean lease(String destination) {
    int taken =
        run(
            handle ->
                bind(handle.createUpdate(sql.get("lease")), destination)
                    .bind("token", token)
                    .bind("lease", scope.registration().lease().toMillis())
                    .execute());
    return taken == 1;
  }

  @Override
  public void release(String destination) {
    run(
        handle ->
            bind(handle.createUpdate(sql.get("release")), destination)
                .bind("token", token)
                .execute());
  }

  @Override
  public List<Entry> next(String destination, int maxMessages, long maxBytes) {
    return run(
        handle ->
            bind(handle.createQuery(sql.get("next")), destination)
                .bind("messages", maxMessages)
                .bind("bytes", maxBytes)
                .map(PostgresOutbox::entry)
                .list());
  }

  @Override
  public void sent(List<Long> ids) {
    run(
        handle ->
            handle.createUpdate(sql.get("sent")).bind("ids", Transaction.longs(ids)).execute());
  }

  @Override
  public void retryLater(List<Retry> retries) {
    run(
        handle -> {
          try (PreparedBatch batch = handle.prepareBatch(sql.get("retry_later"))) {
            for (Retry retry : retries) {
              batch
                  .bind("id", retry.id())
                  .bind("reason", AsciiText.of(retry.reason()))
                  .bind("after", retry.after().toMillis())
                  .add();
            }
            return batch.execute();
          }
        });
  }

  @Override
  public void setAside(long id, String reason) {
    run(
        handle ->
            handle
                .createUpdate(sql.get("set_aside"))
                .bind("id", id)
                .bind("reason", AsciiText.of(reason))
                .execute());
  }

  @Override
  public Map<String, Backlog> backlog() {
    return scope
        .database()
        .transaction(
            Limits.LONG,
            tx ->
                tx.handle()
                    .createQuery(sql.get("backlog"))
                    .bind("consumer", scope.consumerId())
                    .map((row, context) -> Map.entry(row.getString("destination"), backlog(row)))
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  private static Backlog backlog(ResultSet row) throws SQLException {
    return new Backlog(
        row.getLong("pending"), row.getLong("set_aside"), Duration.ofMillis(row.getLong("lag")));
  }

  private <R> R run(Function<Handle, R> work) {
    return scope.database().transaction(Limits.SHORT, tx -> work.apply(tx.pointLookups().handle()));
  }

  private <S extends SqlStatement<S>> S bind(S statement, String destination) {
    return statement.bind("consumer", scope.consumerId()).bind("destination", destination);
  }

  private static Entry entry(ResultSet row, StatementContext context) throws SQLException {
    byte[] payload = row.getBytes("payload");
    byte[] key = row.getBytes("key");
    OutgoingMessage message =
        (payload == null ? OutgoingMessage.tombstone() : OutgoingMessage.of(payload))
            .withHeaders(HeaderCodec.decode(row.getBytes("headers")));
    return new Entry(
        row.getLong("id"),
        row.getObject("message_id", UUID.class),
        row.getLong("key_digest"),
        key == null ? message : message.withKey(key),
        row.getBoolean("is_copy"),
        row.getObject("dead_letter_id", Long.class),
        row.getInt("failures"),
        row.getTimestamp("read_at").toInstant());
  }
}
