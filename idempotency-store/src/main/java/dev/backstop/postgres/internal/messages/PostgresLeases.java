package dev.backstop.postgres.internal.messages;

import static dev.backstop.postgres.internal.database.Transaction.longs;
import static dev.backstop.postgres.internal.database.Transaction.uuids;

import dev.backstop.Origin;
import dev.backstop.postgres.internal.database.HeaderCodec;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Sql;
import dev.backstop.spi.Lease;
import dev.backstop.spi.Leases;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Subject;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Leases keys and reads their parked messages. */
public final class PostgresLeases implements Leases {
  private static final int MAX_PER_KEY = 500;

  private final Scope scope;
  private final Sql keys;
  private final Sql messages;

  private record DueKey(UUID hash, @Nullable UUID expiredLease, long readThrough) {}

  private record Row(Subject.Parked message, boolean due, boolean hasDeadLetters) {}

  public PostgresLeases(Scope scope) {
    this.scope = scope;
    this.keys = scope.database().sql("keys.sql");
    this.messages = scope.database().sql("messages.sql");
  }

  @Override
  public Batch acquire(int maxKeys, int maxMessages, long maxBytes) {
    return scope
        .database()
        .transaction(
            Limits.SHORT,
            tx -> {
              Handle handle = tx.pointLookups().handle();
              List<DueKey> due =
                  handle
                      .createQuery(keys.get("lock_due"))
                      .bind("consumer", scope.consumerId())
                      .bind("keys", maxKeys)
                      .map(
                          (row, context) ->
                              new DueKey(
                                  row.getObject(1, UUID.class),
                                  row.getObject(2, UUID.class),
                                  row.getLong(3)))
                      .list();
              List<LeasedKey> leased = List.of();
              if (!due.isEmpty()) {
                strike(handle, due);
                int perKey = Math.min(MAX_PER_KEY, Math.max(1, maxMessages / due.size()));
                leased = lease(handle, due.stream().map(DueKey::hash).toList(), perKey, maxBytes);
              }
              Optional<Long> nextDue =
                  handle
                      .createQuery(keys.get("next_due"))
                      .bind("consumer", scope.consumerId())
                      .mapTo(Long.class)
                      .findOne();
              return new Batch(leased, nextDue.map(Duration::ofMillis).orElse(null));
            });
  }

  private void strike(Handle handle, List<DueKey> due) {
    List<DueKey> expired = due.stream().filter(key -> key.expiredLease() != null).toList();
    if (expired.isEmpty()) {
      return;
    }
    try (PreparedBatch batch = handle.prepareBatch(messages.get("strike"))) {
      for (DueKey key : expired) {
        batch
            .bind("keyHash", key.hash())
            .bind("token", key.expiredLease())
            .bind("readThrough", key.readThrough())
            .add();
      }
      batch.execute();
    }
  }

  private List<LeasedKey> lease(Handle handle, List<UUID> hashes, int perKey, long maxBytes) {
    UUID token = UUID.randomUUID();
    Map<UUID, List<Row>> rows =
        handle
            .createQuery(messages.get("read"))
            .bind("hashes", uuids(hashes))
            .bind("blocking", scope.blocking())
            .bind("perKey", perKey)
            .bind("bytes", maxBytes)
            .map(
                (row, context) ->
                    new Row(
                        parked(row, token),
                        row.getBoolean("due"),
                        row.getBoolean("has_dead_letters")))
            .collect(Collectors.groupingBy(row -> row.message().keyHash()));
    List<LeasedKey> leased = new ArrayList<>();
    List<Long> readThrough = new ArrayList<>();
    for (UUID hash : hashes) {
      List<Row> ofKey = rows.getOrDefault(hash, List.of());
      List<Subject.Parked> runnable = ofKey.stream().takeWhile(Row::due).map(Row::message).toList();
      leased.add(
          new LeasedKey(
              new Lease(hash, token), runnable, !ofKey.isEmpty() && ofKey.get(0).hasDeadLetters()));
      readThrough.add(runnable.isEmpty() ? 0 : runnable.get(runnable.size() - 1).id());
    }
    handle
        .createUpdate(keys.get("lease"))
        .bind("token", token)
        .bind("lease", scope.registration().lease().toMillis())
        .bind("hashes", uuids(hashes))
        .bind("readThrough", longs(readThrough))
        .execute();
    return leased;
  }

  @Override
  public void renew(Collection<Lease> leases) {
    scope
        .database()
        .transaction(
            Limits.SHORT,
            tx ->
                tx.pointLookups()
                    .handle()
                    .createUpdate(keys.get("renew"))
                    .bind("lease", scope.registration().lease().toMillis())
                    .bind("hashes", uuids(leases.stream().map(Lease::keyHash).toList()))
                    .bind(
                        "tokens",
                        uuids(leases.stream().map(Lease::token).collect(Collectors.toSet())))
                    .execute());
  }

  @Override
  public boolean markAlone(Subject.Parked message) {
    return scope
        .database()
        .transaction(
            Limits.SHORT,
            tx -> {
              KeyRows key = KeyRows.lock(scope, tx, List.of(message.keyHash()));
              if (!key.holds(message.lease())) {
                key.refresh();
                return false;
              }
              tx.handle()
                  .createUpdate(messages.get("mark_alone"))
                  .bind("token", message.lease().token())
                  .bind("id", message.id())
                  .execute();
              return true;
            });
  }

  @Override
  public void retractStrikes(Lease lease) {
    scope
        .database()
        .transaction(
            Limits.SHORT,
            tx -> {
              KeyRows key = KeyRows.lock(scope, tx, List.of(lease.keyHash()));
              int retracted =
                  tx.handle()
                      .createUpdate(messages.get("retract"))
                      .bind("keyHash", lease.keyHash())
                      .bind("token", lease.token())
                      .execute();
              key.refresh();
              return retracted;
            });
  }

  private static Subject.Parked parked(ResultSet row, UUID token) throws SQLException {
    BigDecimal sequenceNumber = row.getBigDecimal("sequence_number");
    RawMessage message =
        new RawMessage(
            Origin.parse(row.getString("origin")),
            row.getBytes("key"),
            row.getBytes("payload"),
            HeaderCodec.decode(row.getBytes("headers")),
            row.getLong("timestamp"),
            sequenceNumber == null ? null : sequenceNumber.toBigInteger());
    return new Subject.Parked(
        new Lease(row.getObject("hash", UUID.class), token),
        row.getLong("id"),
        message,
        row.getObject("origin_hash", UUID.class),
        row.getObject("inbox_hash", UUID.class),
        row.getInt("attempts"),
        Duration.ofMillis(row.getLong("waited")),
        row.getInt("strikes"),
        row.getObject("steps_hash", UUID.class),
        redrive(row));
  }

  private static Subject.@Nullable Redrive redrive(ResultSet row) throws SQLException {
    long id = row.getLong("redrive_id");
    if (row.wasNull()) {
      return null;
    }
    String[] accepted = (String[]) row.getArray("accepted_risks").getArray();
    return new Subject.Redrive(
        id,
        row.getBoolean("safe"),
        row.getInt("attempts_before"),
        row.getBoolean("edited"),
        Set.copyOf(Arrays.asList(accepted)));
  }
}
