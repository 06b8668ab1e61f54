package dev.backstop.postgres.internal.messages;

import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Claim;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Digests;
import dev.backstop.spi.InboxRow;
import dev.backstop.spi.Labels;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Reservation;
import dev.backstop.spi.Result;
import dev.backstop.spi.StoreBusyException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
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

  private record NewRow(UUID hash, Digests digests, boolean dead) {}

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

  /** See {@link ConsumerStore#lookUp}. */
  public ConsumerStore.Lookup lookUp(
      Transaction tx, Collection<UUID> inboxHashes, Collection<UUID> keyHashes)
      throws SQLException {
    ConsumerStore.Lookup found =
        new ConsumerStore.Lookup(new HashMap<>(), new HashMap<>(), new HashSet<>());
    tx.sql("inbox.look_up")
        .bind("consumer", scope.consumerId())
        .bindUuids("inboxHashes", inboxHashes)
        .bindUuids("keyHashes", keyHashes)
        .forEach(
            row -> {
              UUID hash = row.getObject(2, UUID.class);
              switch (row.getString(1)) {
                case "inbox" ->
                    found
                        .inbox()
                        .put(hash, new InboxRow(row.getLong(3), row.getLong(4), row.getBoolean(5)));
                case "reservation" ->
                    found
                        .reservations()
                        .put(
                            hash,
                            new Reservation(
                                row.getObject(6, UUID.class), row.getLong(3), row.getLong(4)));
                default -> found.heldKeys().add(hash);
              }
            });
    if (!found.inbox().isEmpty()) {
      tx.awaitCommits(); // a duplicate lets the next message of its key run
    }
    return found;
  }

  /** Claims for final outcomes, and gives the rows that twins had claimed first. */
  Map<UUID, InboxRow> claim(Transaction tx, List<Outcome> outcomes) throws SQLException {
    if (outcomes.isEmpty()) {
      return Map.of();
    }
    List<NewRow> rows = new ArrayList<>(outcomes.size());
    for (Outcome outcome : outcomes) {
      Claim claim = claimOf(outcome);
      rows.add(new NewRow(claim.hash(), claim.digests(), outcome instanceof Outcome.Dead));
      if (claim.secondHash() != null) {
        rows.add(new NewRow(claim.secondHash(), Digests.NONE, false));
      }
    }
    Set<UUID> lost = insert(tx, rows);
    if (lost.isEmpty()) {
      return Map.of();
    }
    List<UUID> halfWon =
        outcomes.stream()
            .map(outcome -> claimOf(outcome).hashes())
            .filter(hashes -> hashes.stream().anyMatch(lost::contains))
            .flatMap(List::stream)
            .filter(hash -> !lost.contains(hash))
            .toList();
    if (!halfWon.isEmpty()) {
      tx.sql("inbox.give_back").bindUuids("hashes", halfWon).update();
    }
    // A statement of its own: the one that lost cannot see the winner.
    Map<UUID, InboxRow> winners = lookUp(tx, lost, List.of()).inbox();
    if (winners.size() < lost.size()) {
      throw pruned();
    }
    return winners;
  }

  /** Claims for one message, throwing what {@link #lostToTwin} recognises if it loses. */
  void claimOrRaise(Connection connection, Claim claim, Then then) throws SQLException {
    List<UUID> hashes = claim.hashes().stream().sorted().toList();
    for (int i = 0; i < hashes.size(); i++) {
      Digests digests = hashes.get(i).equals(claim.hash()) ? claim.digests() : Digests.NONE;
      new Transaction(scope.database(), connection, List.of())
          .sql("inbox.claim_or_raise")
          .bind("hash", hashes.get(i))
          .bind("digest", digests.compared())
          .bind("contentDigest", digests.content() == digests.compared() ? null : digests.content())
          .bind("consumer", scope.consumerId())
          .followedBy(requireNonNull(following.get(i == hashes.size() - 1 ? then : Then.NOTHING)))
          .update();
    }
  }

  /** What the winner makes of a claim that {@link #lostToTwin lost to a twin}. */
  Result resultOfLost(Transaction tx, Claim claim) throws SQLException {
    Map<UUID, InboxRow> winners = lookUp(tx, claim.hashes(), List.of()).inbox();
    if (winners.isEmpty()) {
      throw pruned();
    }
    return claim.lostTo(winners);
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

  /** Notes in rows that this transaction has won that their messages were not applied. */
  void mark(Transaction tx, Map<Outcome.Finish, List<UUID>> hashes) throws SQLException {
    tx.sql("inbox.mark")
        .updateEach(
            hashes.entrySet(),
            (call, each) ->
                call.bind("outcome", Labels.of(each.getKey()))
                    .bindUuids("hashes", each.getValue()));
  }

  /** Starts a new retention for the rivals of those redriven messages that are conflicts. */
  void renewRivals(Transaction tx, List<Long> messageIds, List<UUID> claimedRivals)
      throws SQLException {
    if (messageIds.isEmpty()) {
      return;
    }
    // One that was imported knows its rival only from its claim.
    List<UUID> rivals = new ArrayList<>(claimedRivals);
    tx.sql("inbox.rivals")
        .bindLongs("ids", messageIds)
        .forEach(row -> rivals.add(row.getObject(1, UUID.class)));
    if (!rivals.isEmpty()) {
      lockInOrder(tx, rivals);
      tx.sql("inbox.renew").bindUuids("hashes", rivals).update();
    }
  }

  /** So that two transactions that change several of the same rows cannot deadlock. */
  static void lockInOrder(Transaction tx, Collection<UUID> hashes) throws SQLException {
    tx.sql("inbox.lock").bindUuids("hashes", hashes).forEach(row -> {});
  }

  /** Gives the hashes that were there already. */
  private Set<UUID> insert(Transaction tx, List<NewRow> rows) throws SQLException {
    rows.sort(Comparator.comparing(NewRow::hash));
    UUID[] hashes = new UUID[rows.size()];
    long[] digests = new long[rows.size()];
    long[] contentDigests = new long[rows.size()];
    boolean[] dead = new boolean[rows.size()];
    for (int i = 0; i < rows.size(); i++) {
      NewRow row = rows.get(i);
      if (i > 0 && row.hash().equals(hashes[i - 1])) {
        // Both would seem to win. Splitting the group lets the inbox decide between them.
        throw new StoreBusyException("two outcomes of one group claim the same inbox row", null);
      }
      hashes[i] = row.hash();
      digests[i] = row.digests().compared();
      contentDigests[i] = row.digests().content();
      dead[i] = row.dead();
    }
    return new HashSet<>(
        tx.sql("inbox.claim")
            .bindUuids("hashes", Arrays.asList(hashes))
            .bindArray("digests", "int8", digests)
            .bindArray("contentDigests", "int8", contentDigests)
            .bindArray("dead", "bool", dead)
            .bind("consumer", scope.consumerId())
            .list(row -> row.getObject(1, UUID.class)));
  }

  private static StoreBusyException pruned() {
    return new StoreBusyException("an inbox row was pruned while it was being claimed", null);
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
