package dev.backstop.postgres.internal.messages;

import dev.backstop.postgres.internal.database.Transaction;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Deletes dead letters, and leaves it in the inbox that they were discarded. */
public final class Discards {
  private Discards() {}

  /** Their keys must be locked. */
  public static void discard(Transaction tx, List<Long> ids) throws SQLException {
    List<UUID> owned = new ArrayList<>();
    List<UUID> takenByEdit = new ArrayList<>();
    List<UUID> rivals = new ArrayList<>();
    tx.sql("changes.discard")
        .bindLongs("ids", ids)
        .forEach(
            row -> {
              UUID own = row.getObject("inbox_hash", UUID.class);
              UUID rival = row.getObject("rival_hash", UUID.class);
              if (own != null) {
                owned.add(own);
              }
              if (row.getBoolean("taken_by_edit")) {
                takenByEdit.add(own);
              }
              if (rival != null) {
                rivals.add(rival);
              }
            });
    List<UUID> all = Stream.concat(owned.stream(), rivals.stream()).toList();
    if (all.isEmpty()) {
      return;
    }
    Inbox.lockInOrder(tx, all);
    tx.sql("inbox.discard")
        .bindUuids("hashes", all)
        .bindUuids("owned", owned)
        .bindUuids("takenByEdit", takenByEdit)
        .bindUuids("rivals", rivals)
        .update();
  }
}
