package dev.backstop.postgres.internal.messages;

import dev.backstop.postgres.internal.database.CipherException;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.InstanceEncryption;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Lease;
import dev.backstop.spi.Leases;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Leases keys and reads their parked messages. */
public final class PostgresLeases implements Leases {
  private static final int MAX_PER_KEY = 500;

  private final Scope scope;
  private final DueKeys dueKeys;

  private record DueKey(UUID hash, @Nullable UUID expiredLease, long readThrough) {}

  private record Row(Inbound.Parked message, boolean due, boolean hasDeadLetters) {}

  public PostgresLeases(Scope scope, DueKeys dueKeys) {
    this.dueKeys = dueKeys;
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
                      .bindTexts("sources", scope.registration().sources())
                      .bind("version", scope.registration().version())
                      .bind("from", dueKeys.searchFrom())
                      .bind("keys", maxKeys)
                      .list(
                          row ->
                              new DueKey(
                                  row.getObject(1, UUID.class),
                                  row.getObject(2, UUID.class),
                                  row.getLong(3)));
              List<LeasedKey> leased = List.of();
              if (!due.isEmpty()) {
                tx.awaitCommits(); // of the messages that have just left these keys
                takeOver(tx, due.stream().filter(key -> key.expiredLease() != null).toList());
                int perKey = Math.min(MAX_PER_KEY, Math.max(1, maxMessages / due.size()));
                leased = lease(tx, due.stream().map(DueKey::hash).toList(), perKey, maxBytes);
              }
              return new Batch(leased, dueKeys.next(tx).orElse(null));
            });
  }

  /** The holder may have died with any message that it had read, and after any step of one. */
  private void takeOver(Transaction tx, List<DueKey> expired) throws SQLException {
    if (expired.isEmpty()) {
      return;
    }
    MessageChanges.overtakeByCalls(
        tx,
        scope,
        tx.sql("messages.read_under_lease")
            .bindUuids("keyHashes", expired.stream().map(DueKey::hash).toList())
            .bindLongs("readThrough", expired.stream().map(DueKey::readThrough).toList())
            .list(row -> row.getObject(1, UUID.class)));
    tx.sql("messages.strike")
        .updateEach(
            expired,
            (call, key) ->
                call.bind("keyHash", key.hash())
                    .bind("token", key.expiredLease())
                    .bind("readThrough", key.readThrough()));
  }

  private List<LeasedKey> lease(Transaction tx, List<UUID> hashes, int perKey, long maxBytes)
      throws SQLException {
    UUID token = UUID.randomUUID();
    record HoldingBack(boolean blocking, List<Long> redrives) {}
    HoldingBack holding =
        tx.sql("keys.what_holds_back")
            .bind("consumer", scope.consumerId())
            .one(row -> new HoldingBack(row.getBoolean("blocking"), Columns.ids(row, "redrives")));
    boolean blocking = holding.blocking();
    RedriveHolds holds = RedriveHolds.read(tx, holding.redrives(), hashes);
    Map<UUID, List<Row>> rows = new HashMap<>();
    Map<UUID, Long> unreadable = new HashMap<>();
    tx.sql("messages.read")
        .bindUuids("hashes", hashes)
        .bind("blocking", blocking)
        .bindTexts("sources", scope.registration().sources())
        .bind("version", scope.registration().version())
        .bind("perKey", perKey)
        .bind("bytes", maxBytes)
        .forEach(
            row -> {
              UUID key = row.getObject("hash", UUID.class);
              if (unreadable.containsKey(key)) {
                return;
              }
              try {
                Row read =
                    new Row(
                        StoredRows.parked(scope, row, token, ParkedPayloads.of(row, tx)),
                        row.getBoolean("due"),
                        row.getBoolean("has_dead_letters"));
                rows.computeIfAbsent(key, first -> new ArrayList<>()).add(read);
              } catch (CipherException e) {
                scope.encryption().unreadable("parked message " + row.getLong("id"), e);
                unreadable.put(key, row.getLong("id"));
              }
            });
    postpone(tx, unreadable.values());
    List<LeasedKey> leased = new ArrayList<>();
    List<Long> readThrough = new ArrayList<>();
    for (UUID hash : hashes) {
      List<Row> ofKey = rows.getOrDefault(hash, List.of());
      List<Inbound.Parked> runnable = runnable(ofKey, holds);
      if (!runnable.isEmpty() || !holds.isHeld(hash)) {
        leased.add(
            new LeasedKey(
                new Lease(hash, token),
                runnable,
                !ofKey.isEmpty() && ofKey.get(0).hasDeadLetters(),
                blocking));
      }
      readThrough.add(runnable.isEmpty() ? 0 : runnable.get(runnable.size() - 1).id());
    }
    tx.sql("keys.lease")
        .bind("token", token)
        .bind("lease", scope.registration().lease().toMillis())
        .bindUuids("hashes", hashes)
        .bindLongs("readThrough", readThrough)
        .update();
    holds.record(tx);
    return leased;
  }

  /** A message that cannot be decrypted holds back only its own key. */
  private static void postpone(Transaction tx, Collection<Long> ids) throws SQLException {
    if (!ids.isEmpty()) {
      tx.sql("messages.postpone")
          .bindLongs("ids", ids)
          .bind("after", InstanceEncryption.UNREADABLE_WAIT.toMillis())
          .update();
    }
  }

  /** A suspect may wait long for its turn, so the messages behind it are left in the store. */
  private static List<Inbound.Parked> runnable(List<Row> ofKey, RedriveHolds holds) {
    List<Inbound.Parked> runnable = new ArrayList<>();
    for (Row row : ofKey) {
      if (holds.holdBack(row.message()) || !row.due()) {
        break;
      }
      runnable.add(row.message());
      if (row.message().history().strikes() > 0) {
        break;
      }
    }
    return runnable;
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
  public boolean markStarted(Inbound.Parked message) {
    return scope
        .database()
        .transaction(
            Limits.SHORT,
            tx ->
                tx.sql("messages.mark_started")
                        .bind("keyHash", message.keyHash())
                        .bind("token", message.lease().token())
                        .bind("id", message.id())
                        .update()
                    > 0);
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
}
