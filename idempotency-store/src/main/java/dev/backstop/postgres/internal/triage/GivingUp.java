package dev.backstop.postgres.internal.triage;

import dev.backstop.FailureKind;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Digests;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.InboxRow;
import dev.backstop.spi.Result;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Makes dead letters of parked messages without running them. Like any dead letter, each must own
 * an inbox row: that of its idempotency key if that is known and free, or else that of its origin.
 */
final class GivingUp {
  // The failure of a message that has none of its own.
  static final FailureKind KIND = FailureKind.TRANSIENT;
  static final String SUMMARY = "it was taken out of line before it was tried";
  static final String REASON =
      "it was parked behind another message of its key, or deferred by its handler";

  private GivingUp() {}

  /** A message, and the inbox row that it asks for. */
  private record Claimant(long id, int consumerId, UUID originHash, UUID hash, Digests digests) {
    Claimant byOrigin() {
      return new Claimant(id, consumerId, originHash, originHash, Digests.NONE);
    }
  }

  /**
   * Changes those of these messages that are parked, whose keys must be locked.
   *
   * @return those that it deleted instead, because the inbox shows that they are duplicates
   */
  static Set<Long> makeDeadLetters(Transaction tx, List<Long> ids) throws SQLException {
    tx.sql("parked.drop_reprocessed").bindLongs("ids", ids).update();
    Set<Long> settled = new HashSet<>();
    List<Claimant> losers = claimants(tx, ids, settled);
    List<Claimant> winners = claim(tx, losers);

    Map<UUID, InboxRow> rivals = new HashMap<>();
    tx.sql("parked.rivals")
        .bindUuids("hashes", losers.stream().map(Claimant::hash).toList())
        .forEach(
            row ->
                rivals.put(
                    row.getObject("hash", UUID.class),
                    new InboxRow(row.getLong("digest"), row.getLong("content_digest"), false)));
    List<Claimant> conflicts = new ArrayList<>();
    for (Claimant loser : losers) {
      InboxRow rival = rivals.get(loser.hash);
      if (rival != null && rival.against(loser.digests) != Result.CONFLICT) {
        settled.add(loser.id);
      } else {
        conflicts.add(loser.byOrigin()); // its redrive meets the rival
      }
    }
    winners.addAll(claim(tx, conflicts));
    conflicts.forEach(twin -> settled.add(twin.id));

    Map<Integer, String> causes = new HashMap<>();
    KnownConsumer.all(tx)
        .forEach(consumer -> causes.put(consumer.id(), consumer.hashes().cause(KIND, SUMMARY)));
    tx.sql("parked.give_up")
        .updateEach(
            winners,
            (call, winner) ->
                call.bind("id", winner.id)
                    .bind("inboxHash", winner.hash)
                    .bind("kind", KIND.label())
                    .bind("cause", causes.get(winner.consumerId))
                    .bind("summary", SUMMARY)
                    .bind("reason", REASON)); // in clear, so that giving up needs no key
    tx.sql("parked.drop_settled").bindLongs("ids", settled).update();
    tx.sql("parked.end_redrive").bindLongs("ids", ids).update();
    return settled;
  }

  /** Adds to {@code settled} those whose origin has a final outcome already. */
  private static List<Claimant> claimants(Transaction tx, List<Long> ids, Set<Long> settled)
      throws SQLException {
    Map<Long, Long> payloadDigests = new HashMap<>();
    StoredPayload.forEachReadable(
        tx,
        ids,
        stored -> {
          byte[] bytes = stored.bytes();
          payloadDigests.put(stored.id(), bytes == null ? 0 : Hashes.digest(bytes));
        });
    List<Claimant> claimants = new ArrayList<>();
    tx.sql("parked.identities")
        .bindLongs("ids", ids)
        .forEach(
            row -> {
              long id = row.getLong("id");
              if (row.getBoolean("settled")) {
                settled.add(id);
              } else {
                claimants.add(claimant(row, payloadDigests.get(id)));
              }
            });
    return claimants;
  }

  private static Claimant claimant(ResultSet row, @Nullable Long payloadDigest)
      throws SQLException {
    UUID origin = row.getObject("origin_hash", UUID.class);
    if (payloadDigest == null) {
      // It cannot be decrypted, and so is like one that was never decoded.
      return new Claimant(
          row.getLong("id"), row.getInt("consumer_id"), origin, origin, Digests.NONE);
    }
    UUID hash = row.getObject("inbox_hash", UUID.class);
    UUID reservedBy = row.getObject("reserved_by", UUID.class);
    Digests reserved =
        new Digests(row.getLong("digest"), row.getLong("content_digest"), payloadDigest);
    Claimant claimant =
        new Claimant(
            row.getLong("id"),
            row.getInt("consumer_id"),
            origin,
            hash,
            origin.equals(reservedBy) ? reserved : Digests.of(payloadDigest));
    // A key that another message has reserved is left to that one, whose steps are recorded there.
    return hash.equals(origin) || (reservedBy != null && !reservedBy.equals(origin))
        ? claimant.byOrigin()
        : claimant;
  }

  /** Removes the winners from the list, and gives them. Of two with one hash, the first wins. */
  private static List<Claimant> claim(Transaction tx, List<Claimant> claimants)
      throws SQLException {
    Set<UUID> asked = new HashSet<>();
    List<Claimant> first = claimants.stream().filter(each -> asked.add(each.hash)).toList();
    Set<UUID> won =
        Set.copyOf(
            tx.sql("parked.claim")
                .bindUuids("hashes", first.stream().map(Claimant::hash).toList())
                .bindLongs("digests", first.stream().map(each -> each.digests.compared()).toList())
                .bindLongs(
                    "contentDigests", first.stream().map(each -> each.digests.content()).toList())
                .bindArray(
                    "consumers", "int4", first.stream().mapToInt(Claimant::consumerId).toArray())
                .list(row -> row.getObject(1, UUID.class)));
    List<Claimant> winners = new ArrayList<>(first);
    winners.removeIf(each -> !won.contains(each.hash));
    claimants.removeAll(Set.copyOf(winners));
    return winners;
  }
}
