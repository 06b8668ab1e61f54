package dev.backstop.postgres.internal.journal;

import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Digests;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/** The table {@code reservation}. */
public final class Reservations {
  private Reservations() {}

  /** One message's wish to hold its idempotency key. */
  public record Request(Claim claim, UUID originHash) {}

  /** Reserves what is free, and gives the hashes that another payload holds. None may repeat. */
  public static Set<UUID> reserve(Transaction tx, int consumerId, List<Request> requests)
      throws SQLException {
    if (requests.isEmpty()) {
      return Set.of();
    }
    SortedMap<UUID, Request> sorted = new TreeMap<>();
    requests.forEach(request -> sorted.put(request.claim().hash(), request));
    List<Digests> digests = sorted.values().stream().map(each -> each.claim().digests()).toList();
    Set<UUID> taken = new HashSet<>();
    tx.sql("reservations.reserve")
        .bind("consumer", consumerId)
        .bindUuids("hashes", sorted.keySet())
        .bindUuids("origins", sorted.values().stream().map(Request::originHash).toList())
        .bindLongs("digests", digests.stream().map(Digests::compared).toList())
        .bindLongs("contentDigests", digests.stream().map(Digests::content).toList())
        .forEach(
            row -> {
              UUID hash = row.getObject(1, UUID.class);
              Request request = requireNonNull(sorted.get(hash));
              UUID holder = row.getObject(2, UUID.class); // null if the inbox has a row
              boolean shared =
                  request.originHash().equals(holder)
                      || request.claim().digests().agreeWith(row.getLong(3), row.getLong(4));
              if (!shared || (holder == null && !request.claim().sharesCallsWithFinishedCopy())) {
                taken.add(hash);
              }
            });
    return taken;
  }

  /** Returns how many rows it looked at. */
  public static int prune(Transaction tx, Scope scope, int batch) throws SQLException {
    return tx.sql("reservations.prune")
        .bind("consumer", scope.consumerId())
        .bind("attempt", scope.messageLimits().total().toMillis())
        .bind("batch", batch)
        .one(row -> row.getInt(1));
  }
}
