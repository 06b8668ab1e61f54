package dev.backstop.postgres.internal.replay;

import dev.backstop.postgres.internal.database.CipherException;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.KeyRows;
import dev.backstop.postgres.internal.messages.StoredRows;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Replays;
import dev.backstop.spi.Reprocesses;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Parks the records of a reprocess, at the pace of a redrive. */
public final class PostgresReprocesses implements Reprocesses {
  private final Carrying carrying;

  PostgresReprocesses(Carrying carrying) {
    this.carrying = carrying;
  }

  @Override
  public Optional<Pace> step(long id, int maxInFlight) {
    return carrying
        .change(id, Limits.SHORT, (tx, row) -> count(tx, row))
        .filter(progress -> !progress.pace.state.ended())
        .map(
            progress ->
                new Pace(progress.pace.room(progress.now, maxInFlight), progress.inFlight.size()));
  }

  @Override
  public boolean feed(long id, List<Replays.Cursor> moved, List<RawMessage> records) {
    return carrying
        .change(
            id,
            Limits.SHORT,
            (tx, row) -> {
              Progress progress = progress(tx, row);
              List<Long> parked = records.isEmpty() ? List.of() : park(tx, id, records);
              progress.fed(parked, records.size() - parked.size());
              progress.save();
              Carrying.setCursors(tx, id, moved);
              return true;
            })
        .isPresent();
  }

  @Override
  public boolean exclude(long id, Set<UUID> claimHashes) {
    return carrying
        .change(
            id,
            Limits.SHORT,
            (tx, row) -> {
              boolean hasFed =
                  row.getLong("processed") + row.getLong("failed") + row.getLong("skipped") > 0
                      || !Columns.ids(row, "in_flight").isEmpty();
              if (!hasFed) {
                tx.sql("reprocesses.exclude")
                    .bind("consumer", carrying.scope().consumerId())
                    .bindUuids("hashes", claimHashes)
                    .update();
              }
              return !hasFed;
            })
        .orElse(false);
  }

  @Override
  public boolean holdIntake(long id, Duration atMost) {
    return carrying.apply(
        id,
        tx ->
            tx.sql("reprocesses.hold_intake")
                .bind("consumer", carrying.scope().consumerId())
                .bind("atMost", atMost.toMillis())
                .update());
  }

  /** Deletes the edits that no reprocess can reach any more, and returns how many. */
  public static int pruneEdits(Transaction tx, int consumerId, int batch) throws SQLException {
    return tx.sql("reprocesses.prune_edits")
        .bind("consumer", consumerId)
        .bind("batch", batch)
        .update();
  }

  /** Counts what was in flight when a reprocess ended. It has no carrier then. */
  static boolean countLast(Transaction tx, long id) throws SQLException {
    return tx.sql("redrive_engine.take")
        .bind("redrive", id)
        .first(row -> count(tx, row))
        .isPresent();
  }

  private static Progress count(Transaction tx, ResultSet row) throws SQLException {
    Progress progress = progress(tx, row);
    List<Long> wereInFlight = progress.inFlight;
    // A carrier that dies while messages are in flight was not killed by reading the next.
    if (progress.countResults()
        || (row.getBoolean("has_former_carriers") && !wereInFlight.isEmpty())) {
      Set<Long> counted = new HashSet<>(wereInFlight);
      progress.inFlight.forEach(counted::remove);
      tx.sql("reprocesses.forget_processed")
          .bind("redrive", progress.id)
          .bindLongs("ids", counted)
          .update();
      progress.save();
    }
    return progress;
  }

  private static Progress progress(Transaction tx, ResultSet row) throws SQLException {
    return new Progress(tx, row, RedrivePacing.withoutEnd(RedriveRows.options(row)));
  }

  /** Without its edit the message is passed over, as if that had not been kept. */
  private byte @Nullable [] readable(UUID origin, byte @Nullable [] edit) {
    try {
      return carrying.scope().codec().message(origin).decodeEdit(edit);
    } catch (CipherException e) {
      if (!e.isAboutOneValue()) {
        throw e;
      }
      return null;
    }
  }

  /** An erased message must not come back into the store, not even to be passed over. */
  private List<Long> park(Transaction tx, long id, List<RawMessage> records) throws SQLException {
    Scope scope = carrying.scope();
    Hashes hashes = new Hashes(scope.firstName());
    List<Inbound.Live> firsts =
        new ArrayList<>(
            records.stream()
                .map(record -> hashes.live(record, scope.registration().ordering()))
                .toList());
    Map<UUID, byte @Nullable []> changed = new HashMap<>();
    tx.sql("reprocesses.changed")
        .bindUuids("origins", firsts.stream().map(Inbound::originHash).toList())
        .forEach(
            row -> changed.put(row.getObject("origin_hash", UUID.class), row.getBytes("edit")));
    firsts.removeIf(
        first ->
            changed.containsKey(first.originHash()) && changed.get(first.originHash()) == null);
    List<Inbound.Live> again = new ArrayList<>();
    byte[][] edits = new byte[firsts.size()][];
    for (Inbound.Live first : firsts) {
      UUID origin = Hashes.reprocessed(first.originHash(), id);
      byte[] edit = readable(first.originHash(), changed.get(first.originHash()));
      edits[again.size()] = scope.codec().message(origin).encodeEdit(edit);
      again.add(new Inbound.Live(first.message(), origin, first.keyHash(), first.payloadDigest()));
    }
    KeyRows keys =
        KeyRows.lock(tx, scope.consumerId(), again.stream().map(Inbound::keyHash).toList());
    List<Long> parked =
        StoredRows.bind(tx.sql("reprocesses.park"), scope, again)
            .bind("redrive", id)
            .bindUuids("firstOriginHashes", firsts.stream().map(Inbound::originHash).toList())
            .bindArray("edits", "bytea", edits)
            .list(row -> row.getLong(1));
    keys.refresh();
    return parked;
  }
}
