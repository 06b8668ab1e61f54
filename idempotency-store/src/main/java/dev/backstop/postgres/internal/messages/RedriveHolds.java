package dev.backstop.postgres.internal.messages;

import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Inbound;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/** Keeps the messages that are being leased behind the dead letters that a redrive has planned. */
final class RedriveHolds {
  private final Map<UUID, List<Hold>> byKey;
  private final Map<UUID, Long> heldBy = new LinkedHashMap<>();

  /** The first dead letter of a key that a redrive has yet to feed. */
  record Hold(UUID keyHash, long redriveId, long messageId) {
    /** A redriven message waits only for an earlier redrive, so two never wait for each other. */
    boolean holds(Inbound.Parked message) {
      return messageId < message.id()
          && !(message instanceof Inbound.Redriven redriven && redriven.redriveId() <= redriveId);
    }
  }

  private RedriveHolds(List<Hold> holds) {
    this.byKey = holds.stream().collect(Collectors.groupingBy(Hold::keyHash));
  }

  /** The holds of these redrives on these locked keys. */
  static RedriveHolds read(Transaction tx, List<Long> redriveIds, List<UUID> keyHashes)
      throws SQLException {
    return new RedriveHolds(
        redriveIds.isEmpty()
            ? List.of()
            : tx.sql("holds.first_dead_letters")
                .bindUuids("hashes", keyHashes)
                .bindLongs("redriveIds", redriveIds)
                .list(
                    row ->
                        new Hold(
                            row.getObject("hash", UUID.class),
                            row.getLong("redrive_id"),
                            row.getLong("message_id"))));
  }

  /** Whether the message must wait. If so, its key counts as held. */
  boolean holdBack(Inbound.Parked message) {
    for (Hold hold : byKey.getOrDefault(message.keyHash(), List.of())) {
      if (hold.holds(message)) {
        heldBy.put(message.keyHash(), hold.redriveId());
        return true;
      }
    }
    return false;
  }

  /** Whether a message of this key was held back. */
  boolean isHeld(UUID keyHash) {
    return heldBy.containsKey(keyHash);
  }

  /** Tells the redrives which keys to feed first. */
  void record(Transaction tx) throws SQLException {
    if (!heldBy.isEmpty()) {
      tx.sql("holds.hold")
          .bindUuids("hashes", heldBy.keySet())
          .bindLongs("redriveIds", heldBy.values())
          .update();
    }
  }
}
