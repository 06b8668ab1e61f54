package dev.backstop.postgres.internal.messages;

import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Lease;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** The key rows that one transaction has locked. Messages change only between lock and refresh. */
public final class KeyRows {
  private final Transaction tx;
  private final Set<UUID> locked;
  private final Map<UUID, UUID> leases = new HashMap<>();

  private KeyRows(Transaction tx, Collection<UUID> hashes) {

    this.tx = tx;
    this.locked = new HashSet<>(hashes);
  }

  static KeyRows lock(Scope scope, Transaction tx, Collection<UUID> hashes) throws SQLException {
    return lock(tx, scope.consumerId(), hashes);
  }

  /** Locks the rows in order, creating those that are missing. */
  public static KeyRows lock(Transaction tx, int consumerId, Collection<UUID> hashes)
      throws SQLException {
    KeyRows rows = new KeyRows(tx, hashes);
    if (!hashes.isEmpty()) {

      tx.sql("keys.lock").bind("consumer", consumerId).bindUuids("hashes", rows.locked).update();
      tx.awaitCommits(); // the inbox rows of these keys' messages, and the writes of earlier ones
      tx.sql("keys.leases")
          .bindUuids("hashes", rows.locked)
          .forEach(
              row -> rows.leases.put(row.getObject(1, UUID.class), row.getObject(2, UUID.class)));
    }
    return rows;
  }

  boolean holds(Lease lease) {
    return lease.token().equals(leases.get(lease.keyHash()));
  }

  void release(Lease lease) {
    leases.remove(lease.keyHash());
  }

  /** Sets when each key is due, or deletes it if empty. A leased key is left to its holder. */
  public void refresh() throws SQLException {
    List<UUID> free = locked.stream().filter(hash -> !leases.containsKey(hash)).toList();
    if (free.isEmpty()) {
      return;
    }

    if (tx.sql("keys.delete_empty").bindUuids("hashes", free).update() < free.size()) {
      tx.sql("keys.free")
          .bindUuids("hashes", free)
          .bind("vacuumBlocked", tx.vacuumIsBlocked())
          .update();
    }
  }
}
