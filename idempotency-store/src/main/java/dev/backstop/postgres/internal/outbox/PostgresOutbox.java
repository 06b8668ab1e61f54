package dev.backstop.postgres.internal.outbox;

import dev.backstop.OutgoingMessage;
import dev.backstop.postgres.internal.database.AsciiText;
import dev.backstop.postgres.internal.database.CipherException;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.ConsumerClock;
import dev.backstop.postgres.internal.database.ConsumerCodec;
import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.InstanceEncryption;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.spi.OutboxStore;
import dev.backstop.spi.Write;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The tables {@code outbox}, {@code timer} and {@code relay}, as one instance uses them. */
public final class PostgresOutbox implements OutboxStore {
  private final Database database;
  private final int consumerId;
  private final Duration lease;
  private final ConsumerClock clock;
  private final InstanceEncryption encryption;
  private final ConsumerCodec codec;
  private final UUID token = UUID.randomUUID();

  public PostgresOutbox(Scope scope) {
    this(
        scope.database(),
        scope.consumerId(),
        scope.registration().lease(),
        scope.clock(),
        scope.encryption());
  }

  PostgresOutbox(
      Database database,
      int consumerId,
      Duration lease,
      ConsumerClock clock,
      InstanceEncryption encryption) {
    this.database = database;
    this.consumerId = consumerId;
    this.lease = lease;
    this.clock = clock;
    this.encryption = encryption;
    this.codec = encryption.codec();
  }

  @Override
  public Write add(
      String destination, UUID inboxHash, boolean isCopy, UUID id, OutgoingMessage message) {
    StoredMessage stored = StoredMessage.of(id, message, codec, clock);
    Instant dueAt = stored.dueAt();
    return dueAt == null
        ? new Write(
            database.statement("outbox.add").text(),
            Arrays.asList(
                consumerId,
                destination,
                inboxHash,
                isCopy,
                id,
                stored.keyDigest(),
                stored.key(),
                stored.payload(),
                stored.headers()))
        : new Write(
            database.statement("timers.add").text(),
            Arrays.asList(
                consumerId,
                destination,
                dueAt.atOffset(ZoneOffset.UTC),
                inboxHash,
                id,
                stored.keyDigest(),
                stored.key(),
                stored.payload(),
                stored.headers()));
  }

  @Override
  public boolean lease(String destination) {
    encryption.requireKey(); // or it would keep an instance that has the key from sending
    int taken =
        run(
            tx ->
                bind(tx.sql("outbox.lease"), destination)
                    .bind("token", token)
                    .bind("lease", lease.toMillis())
                    .update());
    return taken == 1;
  }

  @Override
  public void release(String destination) {
    run(tx -> bind(tx.sql("outbox.release"), destination).bind("token", token).update());
  }

  @Override
  public boolean moveDueTimers(String destination, int maxMessages, long maxBytes) {
    return run(
        tx ->
            bind(tx.sql("timers.move_due"), destination)
                .bind("messages", maxMessages)
                .bind("bytes", maxBytes)
                .one(row -> row.getBoolean("left_some")));
  }

  @Override
  public List<Entry> next(String destination, int maxMessages, long maxBytes) {
    List<Entry> entries = new ArrayList<>();
    Map<Long, Retry> unreadableByKey = new HashMap<>();
    run(
        tx -> {
          bind(tx.sql("outbox.next"), destination)
              .bind("messages", maxMessages)
              .bind("bytes", maxBytes)
              .forEach(row -> read(row, entries, unreadableByKey));
          if (!entries.isEmpty()) {
            tx.awaitCommits(); // a receiver may read what a message tells of
          }
          return entries;
        });
    if (!unreadableByKey.isEmpty()) {
      retryLater(List.copyOf(unreadableByKey.values()));
    }
    return entries;
  }

  /** A message that cannot be decrypted holds back only its own key. */
  private void read(ResultSet row, List<Entry> entries, Map<Long, Retry> unreadableByKey)
      throws SQLException {
    long key = row.getLong("key_digest");
    if (unreadableByKey.containsKey(key)) {
      return;
    }
    try {
      entries.add(entry(row));
    } catch (CipherException e) {
      long id = row.getLong("id");
      String reason = encryption.unreadable("outbox message " + id, e);
      unreadableByKey.put(key, new Retry(id, reason, InstanceEncryption.UNREADABLE_WAIT));
    }
  }

  @Override
  public void sent(List<Long> ids) {
    run(tx -> tx.sql("outbox.sent").bindLongs("ids", ids).update());
  }

  @Override
  public void retryLater(List<Retry> retries) {
    run(
        tx -> {
          tx.sql("outbox.retry_later")
              .updateEach(
                  retries,
                  (call, retry) ->
                      call.bind("id", retry.id())
                          .bind("reason", storedReason(retry.id(), retry.reason()))
                          .bind("after", retry.after().toMillis()));
          return retries.size();
        });
  }

  @Override
  public void setAside(long id, String reason) {
    run(
        tx ->
            tx.sql("outbox.set_aside")
                .bind("id", id)
                .bind("reason", storedReason(id, reason))
                .update());
  }

  @Override
  public Backlog backlog(String destination, int maxTimers) {
    return database.transaction(
        Limits.LONG,
        tx ->
            bind(tx.sql("outbox.backlog"), destination)
                .bind("limit", maxTimers)
                .one(PostgresOutbox::backlog));
  }

  @Override
  public long countTimers(String destination) {
    return database.transaction(
        Limits.LONG, tx -> bind(tx.sql("timers.count"), destination).one(row -> row.getLong(1)));
  }

  @Override
  public List<String> destinations() {
    return database.transaction(
        Limits.LONG,
        tx ->
            tx.sql("outbox.destinations")
                .bind("consumer", consumerId)
                .list(row -> row.getString(1)));
  }

  private static Backlog backlog(ResultSet row) throws SQLException {
    return new Backlog(
        row.getLong("pending"),
        row.getLong("set_aside"),
        Columns.age(row, "lag"),
        row.getLong("timers"));
  }

  private @Nullable String storedReason(long id, String reason) {
    return codec.sending(id).encodeText(AsciiText.of(reason));
  }

  private <R> R run(Database.Work<R> work) {
    return database.transaction(Limits.SHORT, work);
  }

  private SqlCall bind(SqlCall call, String destination) {
    return call.bind("consumer", consumerId).bind("destination", destination);
  }

  private Entry entry(ResultSet row) throws SQLException {
    UUID messageId = row.getObject("message_id", UUID.class);
    ColumnCodec columns = codec.published(messageId);
    byte[] headers = row.getBytes("headers");
    byte[] payload = columns.decodePayload(row.getBytes("payload"), headers);
    byte[] key = row.getBytes("key");
    OutgoingMessage message =
        (payload == null ? OutgoingMessage.tombstone() : OutgoingMessage.of(payload))
            .withHeaders(columns.decodeHeaders(headers));
    return new Entry(
        row.getLong("id"),
        messageId,
        row.getLong("key_digest"),
        key == null ? message : message.withKey(key),
        row.getBoolean("is_copy"),
        row.getObject("dead_letter_id", Long.class),
        row.getInt("failures"),
        row.getTimestamp("read_at").toInstant());
  }
}
