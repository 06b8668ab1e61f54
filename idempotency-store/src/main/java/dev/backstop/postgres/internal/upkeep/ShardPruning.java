package dev.backstop.postgres.internal.upkeep;

import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Prunes a distributed inbox, whose rows no one statement can join with the stored messages. */
final class ShardPruning implements InboxPruning {
  private static final Duration LONGEST_WINDOW = Duration.ofDays(365);

  private final int consumerId;

  // Each shard would give a whole batch of its oldest rows, nearly all in vain. So they are asked
  // only for about as long a time as the last batch covered.
  private volatile Duration window = LONGEST_WINDOW;

  private record Horizon(Instant expiredBefore, Instant staleBefore) {}

  private record Expired(UUID hash, Instant retainedFrom) {}

  /** Rows of one shard, which are to be deleted if {@code retainFrom} is null. */
  private record Alike(String hashes, @Nullable Instant retainFrom) {}

  ShardPruning(int consumerId) {
    this.consumerId = consumerId;
  }

  @Override
  public boolean prune(Transaction tx, int size) throws SQLException {
    if (!takeTurn(tx)) {
      return false;
    }
    Horizon horizon = horizon(tx);
    Instant before = horizon.expiredBefore();
    Instant oldest = oldest(tx, before);
    if (oldest == null) {
      return false;
    }
    Instant until = Collections.min(List.of(before, oldest.plus(window)));
    List<Expired> rows =
        tx.sql("citus.expired")
            .bind("consumer", consumerId)
            .bind("before", until)
            .bind("batch", size)
            .list(
                row ->
                    new Expired(
                        row.getObject("hash", UUID.class), Columns.instant(row, "retained_from")));
    boolean full = rows.size() == size;
    Duration covered = full ? Duration.between(oldest, rows.get(size - 1).retainedFrom()) : window;
    window = Collections.min(List.of(LONGEST_WINDOW, covered.multipliedBy(2).plusMillis(1)));
    deleteOrKeep(tx, rows.stream().map(Expired::hash).toList(), before);
    tx.sql("citus.note_pruned")
        .bind("consumer", consumerId)
        .bind("staleBefore", horizon.staleBefore())
        .update();
    return full || until.isBefore(before);
  }

  private Horizon horizon(Transaction tx) throws SQLException {
    return tx.sql("citus.horizon")
        .bind("consumer", consumerId)
        .one(
            row ->
                new Horizon(
                    Columns.instant(row, "expired_before"), Columns.instant(row, "stale_before")));
  }

  private boolean takeTurn(Transaction tx) throws SQLException {
    return tx.sql("citus.try_to_prune").bind("consumer", consumerId).one(row -> row.getBoolean(1));
  }

  private @Nullable Instant oldest(Transaction tx, Instant before) throws SQLException {
    return tx.sql("citus.oldest")
        .bind("consumer", consumerId)
        .bind("before", before)
        .first(row -> Columns.instant(row, "oldest"))
        .orElse(null);
  }

  private static void deleteOrKeep(Transaction tx, List<UUID> hashes, Instant before)
      throws SQLException {
    List<Alike> sorted =
        tx.sql("citus.sort_expired")
            .bindUuids("hashes", hashes)
            .list(
                row ->
                    new Alike(row.getString("hashes"), Columns.instantOrNull(row, "retain_from")));
    tx.sql("citus.keep_expired")
        .updateEach(
            sorted.stream().filter(rows -> rows.retainFrom() != null).toList(),
            (call, rows) ->
                call.bind("hashes", rows.hashes()).bind("retainFrom", rows.retainFrom()));
    tx.sql("citus.delete_expired")
        .updateEach(
            sorted.stream().filter(rows -> rows.retainFrom() == null).toList(),
            (call, rows) -> call.bind("hashes", rows.hashes()).bind("before", before));
  }
}
