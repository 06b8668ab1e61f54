package dev.backstop.postgres.internal.messages;

import dev.backstop.Origin;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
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
import org.jspecify.annotations.Nullable;

/** Leases keys and reads their parked messages. */
public final class PostgresLeases implements Leases {
  private static final int MAX_PER_KEY = 500;

  private final Scope scope;

  private record DueKey(UUID hash, @Nullable UUID expiredLease, long readThrough) {}

  private record Row(Subject.Parked message, boolean due, boolean hasDeadLetters) {}

  public PostgresLeases(Scope scope) {
    this.scope = scope;
  }

  @Override
  public Batch acquire(int maxKeys, int maxMessages, long maxBytes) {
    return scope
        .database()
        .transaction(
            Limits.SHORT,
            tx -> {
              List<DueKey> due =
                  tx.sql("keys.lock_due")
                      .bind("consumer", scope.consumerId())
                      .bind("keys", maxKeys)
                      .list(
                          row ->
                              new DueKey(
                                  row.getObject(1, UUID.class),
                                  row.getObject(2, UUID.class),
                                  row.getLong(3)));
              List<LeasedKey> leased = List.of();
              if (!due.isEmpty()) {
                strike(tx, due);
                int perKey = Math.min(MAX_PER_KEY, Math.max(1, maxMessages / due.size()));
                leased = lease(tx, due.stream().map(DueKey::hash).toList(), perKey, maxBytes);
              }
              Optional<Long> nextDue =
                  tx.sql("keys.next_due")
                      .bind("consumer", scope.consumerId())
                      .first(row -> row.getObject(1) == null ? null : row.getLong(1));
              return new Batch(leased, nextDue.map(Duration::ofMillis).orElse(null));
            });
  }

  private void strike(Transaction tx, List<DueKey> due) throws SQLException {
    tx.sql("messages.strike")
        .updateEach(
            due.stream().filter(key -> key.expiredLease() != null).toList(),
            (call, key) ->
                call.bind("keyHash", key.hash())
                    .bind("token", key.expiredLease())
                    .bind("readThrough", key.readThrough()));
  }

  private List<LeasedKey> lease(Transaction tx, List<UUID> hashes, int perKey, long maxBytes)
      throws SQLException {
    UUID token = UUID.randomUUID();
    Map<UUID, List<Row>> rows =
        tx
            .sql("messages.read")
            .bindUuids("hashes", hashes)
            .bind("blocking", scope.blocking())
            .bind("perKey", perKey)
            .bind("bytes", maxBytes)
            .list(
                row ->
                    new Row(
                        parked(row, token),
                        row.getBoolean("due"),
                        row.getBoolean("has_dead_letters")))
            .stream()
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
    tx.sql("keys.lease")
        .bind("token", token)
        .bind("lease", scope.registration().lease().toMillis())
        .bindUuids("hashes", hashes)
        .bindLongs("readThrough", readThrough)
        .update();
    return leased;
  }

  @Override
  public void renew(Collection<Lease> leases) {
    scope
        .database()
        .transaction(
            Limits.SHORT,
            tx ->
                tx.sql("keys.renew")
                    .bind("lease", scope.registration().lease().toMillis())
                    .bindUuids("hashes", leases.stream().map(Lease::keyHash).toList())
                    .bindUuids(
                        "tokens", leases.stream().map(Lease::token).collect(Collectors.toSet()))
                    .update());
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
              tx.sql("messages.mark_alone")
                  .bind("token", message.lease().token())
                  .bind("id", message.id())
                  .update();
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
                  tx.sql("messages.retract")
                      .bind("keyHash", lease.keyHash())
                      .bind("token", lease.token())
                      .update();
              key.refresh();
              return retracted;
            });
  }

  private Subject.Parked parked(ResultSet row, UUID token) throws SQLException {
    ColumnCodec codec = scope.database().codec();
    BigDecimal sequenceNumber = row.getBigDecimal("sequence_number");
    RawMessage message =
        new RawMessage(
            Origin.parse(row.getString("origin")),
            row.getBytes("key"),
            codec.decode(row.getBytes("payload")),
            codec.decodeHeaders(row.getBytes("headers")),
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
