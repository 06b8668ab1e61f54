package dev.backstop.postgres.internal.messages;

import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Claim;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Settled;
import dev.backstop.spi.StoreBusyException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.postgresql.util.ServerErrorMessage;

/** The statements on the inbox. */
public final class Inbox {
  private final Scope scope;
  private final Map<Then, String> following;

  /** What follows a claim in the same round trip. */
  enum Then {
    NOTHING,
    COMMIT,
    COMMIT_AND_BEGIN
  }

  public Inbox(Scope scope) {
    this.scope = scope;
    this.following =
        Map.of(
            Then.NOTHING,
            "",
            Then.COMMIT,
            "commit",
            Then.COMMIT_AND_BEGIN,
            "commit;begin;" + scope.messageLimits().statement());
  }

  public ConsumerStore.Admission admit(
      Transaction tx, Collection<UUID> inboxHashes, Collection<UUID> keyHashes)
      throws SQLException {
    Map<UUID, Settled> settled = new HashMap<>();
    Set<UUID> heldKeys = new HashSet<>();
    tx.sql("inbox.admit")
        .bindUuids("inboxHashes", inboxHashes)
        .bindUuids("keyHashes", keyHashes)
        .forEach(
            row -> {
              UUID hash = row.getObject(1, UUID.class);
              long digest = row.getLong(2);
              if (row.wasNull()) {
                heldKeys.add(hash);
              } else {
                settled.put(hash, new Settled(digest, row.getBoolean(3)));
              }
            });
    return new ConsumerStore.Admission(settled, heldKeys);
  }

  /** Claims for final outcomes, and gives the rows that twins had claimed first. */
  Map<UUID, Settled> claim(Transaction tx, List<Outcome> outcomes) throws SQLException {
    if (outcomes.isEmpty()) {
      return Map.of();
    }
    List<Outcome> sorted = new ArrayList<>(outcomes);
    sorted.sort(Comparator.comparing(outcome -> claimOf(outcome).hash()));
    List<UUID> hashes = new ArrayList<>(sorted.size());
    long[] digests = new long[sorted.size()];
    boolean[] dead = new boolean[sorted.size()];
    for (int i = 0; i < sorted.size(); i++) {
      hashes.add(claimOf(sorted.get(i)).hash());
      digests[i] = claimOf(sorted.get(i)).digest();
      dead[i] = sorted.get(i) instanceof Outcome.Dead;
    }
    Set<UUID> lost = new HashSet<>();
    tx.sql("inbox.claim")
        .bindUuids("hashes", hashes)
        .bindArray("digests", "int8", digests)
        .bindArray("dead", "bool", dead)
        .bind("consumer", scope.consumerId())
        .forEach(row -> lost.add(row.getObject(1, UUID.class)));
    return lost.isEmpty() ? Map.of() : winners(tx, lost);
  }

  /** A statement of its own: the one that lost cannot see the winner. */
  Map<UUID, Settled> winners(Transaction tx, Set<UUID> lost) throws SQLException {
    Map<UUID, Settled> winners = admit(tx, lost, List.of()).settled();
    if (winners.size() < lost.size()) {
      throw new StoreBusyException("an inbox row was pruned while it was being claimed", null);
    }
    return winners;
  }

  /** Claims for one message, throwing what {@link #lostToTwin} recognises if it loses. */
  void claimOrRaise(Connection connection, Claim claim, Then then) throws SQLException {
    new Transaction(scope.database(), connection, List.of())
        .sql("inbox.claim_or_raise")
        .bind("hash", claim.hash())
        .bind("digest", claim.digest())
        .bind("consumer", scope.consumerId())
        .followedBy(requireNonNull(following.get(then)))
        .update();
  }

  boolean lostToTwin(Throwable failure) {
    return raisedByInbox(failure, "23505");
  }

  boolean transactionWasEnded(Throwable failure) {
    return raisedByInbox(failure, "23502");
  }

  /** Turns the rows of redriven dead letters to done, and gives those that were still dead. */
  Set<UUID> revive(Transaction tx, List<UUID> hashes) throws SQLException {
    return hashes.isEmpty()
        ? Set.of()
        : Set.copyOf(
            tx.sql("inbox.revive")
                .bindUuids("hashes", hashes)
                .list(row -> row.getObject(1, UUID.class)));
  }

  public int prune(Transaction tx, int batch) throws SQLException {
    return tx.sql("inbox.prune")
        .bind("consumer", scope.consumerId())
        .bind("retention", scope.registration().retention().toMillis())
        .bind("batch", batch)
        .one(row -> row.getInt(1));
  }

  private boolean raisedByInbox(Throwable failure, String state) {
    ServerErrorMessage error = SqlErrors.serverMessage(failure);
    return error != null
        && state.equals(error.getSQLState())
        && "inbox".equals(error.getTable())
        && scope.database().schema().equals(error.getSchema());
  }

  private static Claim claimOf(Outcome outcome) {
    return requireNonNull(outcome.finalClaim());
  }
}
