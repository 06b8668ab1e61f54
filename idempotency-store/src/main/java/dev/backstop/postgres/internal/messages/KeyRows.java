package dev.backstop.postgres.internal.messages;

import static dev.backstop.postgres.internal.database.Transaction.uuids;

import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Sql;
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
import org.jdbi.v3.core.Handle;

/** The key rows that one transaction has locked. Messages change only between lock and refresh. */
public final class KeyRows {
  private final Sql sql;
  private final Transaction tx;
  private final Set<UUID> locked;
  private final Map<UUID, UUID> leases = new HashMap<>();

  private KeyRows(Sql sql, Transaction tx, Collection<UUID> hashes) {
    this.sql = sql;
    this.tx = tx;
    this.locked = new HashSet<>(hashes);
  }

  static KeyRows lock(Scope scope, Transaction tx, Collection<UUID> hashes) throws SQLException {
    return lock(scope.database(), tx, scope.consumerId(), hashes);
  }

  /** Locks the rows in order, creating those that are missing. Turns on point lookups. */
  public static KeyRows lock(
      Database database, Transaction tx, int consumerId, Collection<UUID> hashes)
      throws SQLException {
    KeyRows rows = new KeyRows(database.sql("keys.sql"), tx, hashes);
    if (!hashes.isEmpty()) {
      Handle handle = tx.pointLookups().handle();
      handle
          .createUpdate(rows.sql.get("lock"))
          .bind("consumer", consumerId)
          .bind("hashes", uuids(rows.locked))
          .execute();
      handle
          .createQuery(rows.sql.get("leases"))
          .bind("hashes", uuids(rows.locked))
          .map(
              (row, context) ->
                  Map.entry(row.getObject(1, UUID.class), row.getObject(2, UUID.class)))
          .forEach(lease -> rows.leases.put(lease.getKey(), lease.getValue()));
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
    Handle handle = tx.pointLookups().handle();
    if (handle.createUpdate(sql.get("delete_empty")).bind("hashes", uuids(free)).execute()
        < free.size()) {
      handle.createUpdate(sql.get("free")).bind("hashes", uuids(free)).execute();
    }
  }
}
