package dev.backstop.postgres.internal.replay;

import dev.backstop.FailureKind;
import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.KeyRows;
import dev.backstop.postgres.internal.messages.StoredRows;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Replays;
import dev.backstop.triage.Action;
import dev.backstop.triage.Standing;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Adds to one reconciliation, under the lock of its row. */
record Account(Scope scope, Transaction tx, ResultSet replay) {
  private static final String SUMMARY =
      "it was missing from the store, and a reconciliation read it again from Kafka";
  private static final String REASON =
      "Kafka's offset had passed it, but the store had no trace of it. It may have run and been lost with a commit, so its calls may have been made, and later messages of its key may have been applied.";

  void add(Replays.Cursor moved, Map<Standing, Long> counts, List<RawMessage> missing)
      throws SQLException {
    long id = replay.getLong("id");
    if (!missing.isEmpty()) {
      Hashes hashes = new Hashes(scope.firstName());
      List<Inbound.Live> lost =
          missing.stream()
              .map(record -> hashes.live(record, scope.registration().ordering()))
              .toList();
      tx.sql("reconciliations.add_missing")
          .bind("redrive", id)
          .bind("before", replay.getLong("failed"))
          .bindUuids("originHashes", lost.stream().map(Inbound::originHash).toList())
          .bindTexts("origins", missing.stream().map(record -> record.origin().toString()).toList())
          .update();
      if (replay.getBoolean("repairs")) {
        repair(hashes, lost);
      }
    }
    Map<String, Long> byLabel = new HashMap<>();
    counts.forEach((standing, count) -> byLabel.put(standing.label(), count));
    Carrying.addCounts(tx, id, "records", byLabel);
    long records = counts.values().stream().mapToLong(Long::longValue).sum();
    Carrying.addResults(tx, id, records - missing.size(), missing.size(), 0);
    Carrying.setCursors(tx, id, List.of(moved));
  }

  private void repair(Hashes hashes, List<Inbound.Live> lost) throws SQLException {
    KeyRows keys =
        KeyRows.lock(tx, scope.consumerId(), lost.stream().map(Inbound::keyHash).toList());
    Set<UUID> won =
        Set.copyOf(
            tx.sql("reconciliations.claim_missing")
                .bind("consumer", scope.consumerId())
                .bindUuids("hashes", lost.stream().map(Inbound::originHash).toList())
                .list(row -> row.getObject(1, UUID.class)));
    List<Inbound.Live> letters =
        lost.stream().filter(record -> won.contains(record.originHash())).toList();
    List<Long> ids =
        StoredRows.bind(tx.sql("reconciliations.store_missing"), scope, letters)
            .bind("cause", hashes.cause(FailureKind.IMPORTED, SUMMARY))
            .bind("summary", SUMMARY)
            .bind("reason", REASON)
            .list(row -> row.getLong(1));
    keys.refresh();
    Carrying.audit(
        tx,
        replay,
        new AuditedChange(
            replay.getString("operator"),
            Action.IMPORT,
            "reconciliation=" + replay.getLong("id"),
            replay.getString("reason")),
        ids);
  }
}
