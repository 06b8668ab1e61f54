package dev.backstop.postgres.internal.replay;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.Discards;
import dev.backstop.postgres.internal.messages.KeyRows;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.spi.Upkeep;
import dev.backstop.triage.Action;
import dev.backstop.triage.Redrive;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One instance's share of carrying out its consumer's redrives, and of discarding what was
 * overtaken. All its state is in the database. For one thread.
 */
public final class RedriveEngine {
  private static final Duration IDLE = Duration.ofMillis(500);
  private static final Duration BETWEEN_BATCHES = Duration.ofMillis(50);
  private static final long TIDY_EVERY_NANOS = Duration.ofSeconds(2).toNanos();
  private static final int PRUNE_BATCH = 2000;

  /** Live messages of a locked key wait, so a batch has to end within tens of milliseconds. */
  private static final int KEYS_AT_ONCE = 1000;

  private final Database database;
  private final int consumerId;
  private List<Long> holding = List.of();
  private List<Long> lastActive = List.of();
  private long tidyAt = System.nanoTime();

  /** The engine of the consumer with this id. */
  public RedriveEngine(Database database, int consumerId) {
    this.database = database;
    this.consumerId = consumerId;
  }

  /** See {@link Upkeep#advanceRedrives}. */
  public Upkeep.Advance advance(int maxInFlight) {
    boolean parked = false;
    Duration next = IDLE;
    List<ActiveReplay> active = database.transaction(Limits.SHORT, this::activeOnNewestVersion);
    for (ActiveReplay replay : active) {
      if (replay.kind() == Redrive.Kind.REDRIVE) {
        int share = Math.max(1, maxInFlight / active.size());
        RedriveStep.Taken step =
            database.transaction(Limits.SHORT, tx -> RedriveStep.step(tx, replay.id(), share));
        parked |= step.parked();
        next = sooner(next, step.next());
      } else if (!replay.needsCarrier()) {
        database.transaction(Limits.SHORT, tx -> PostgresReprocesses.countLast(tx, replay.id()));
      }
    }
    if (active.stream().map(ActiveReplay::id).filter(lastActive::contains).count()
        < lastActive.size()) {
      tidyAt = System.nanoTime(); // the keys that it held are waiting
    }
    lastActive = active.stream().map(ActiveReplay::id).toList();
    if (System.nanoTime() - tidyAt >= 0) {
      boolean moreOvertaken = database.transaction(Limits.SHORT, this::discardOvertaken);
      boolean moreItems = database.transaction(Limits.SHORT, this::pruneItems);
      boolean released = database.transaction(Limits.SHORT, this::releaseKeys);
      parked |= released;
      if (moreOvertaken || moreItems || released) {
        next = sooner(next, BETWEEN_BATCHES);
      } else {
        tidyAt = System.nanoTime() + TIDY_EVERY_NANOS;
      }
    }
    return new Upkeep.Advance(parked, next, holding);
  }

  /** Every instance does this, since the newest version may be one that can carry nothing. */
  private List<ActiveReplay> activeOnNewestVersion(Transaction tx) throws SQLException {
    List<ActiveReplay> active = ActiveReplay.of(tx, consumerId);
    List<Long> carried = ActiveReplay.needingCarrier(active);
    Map<Long, String> stranded = new TreeMap<>();
    if (!carried.isEmpty()) {
      tx.sql("replays.follow_version")
          .bind("consumer", consumerId)
          .bindLongs("active", carried)
          .forEach(
              row ->
                  stranded.put(
                      row.getLong("id"),
                      RedriveRows.kind(row) == Redrive.Kind.REHEARSAL
                          ? "the version that it ran on has been replaced"
                          : "the newest version cannot carry out a " + row.getString("kind")));
    }
    for (Map.Entry<Long, String> each : stranded.entrySet()) {
      RedriveRows.stop(tx, each.getKey(), each.getValue());
    }
    return active;
  }

  /** Makes due the keys that wait for a redrive which has ended. */
  private boolean releaseKeys(Transaction tx) throws SQLException {
    Map<Long, Boolean> holdsAMessage = new TreeMap<>();
    tx.sql("holds.redrives")
        .bind("consumer", consumerId)
        .forEach(row -> holdsAMessage.put(row.getLong("id"), row.getBoolean("holds_a_message")));
    holding =
        holdsAMessage.entrySet().stream()
            .filter(Map.Entry::getValue)
            .map(Map.Entry::getKey)
            .toList();
    return tx.sql("holds.release")
            .bind("consumer", consumerId)
            .bindLongs("redriveIds", holdsAMessage.keySet())
            .bind("limit", KEYS_AT_ONCE)
            .update()
        > 0;
  }

  private boolean discardOvertaken(Transaction tx) throws SQLException {
    List<MessageRef> seen =
        MessageRef.from(
            tx.sql("redrive_engine.overtaken")
                .bind("consumer", consumerId)
                .bind("limit", KEYS_AT_ONCE));
    if (seen.isEmpty()) {
      return false;
    }
    KeyRows keys = MessageRef.lockKeys(tx, seen);
    List<MessageRef> locked =
        MessageRef.from(
            tx.sql("redrive_engine.still_overtaken")
                .bind("consumer", consumerId)
                .bindLongs("ids", MessageRef.ids(seen)));
    Discards.discard(tx, MessageRef.ids(locked));
    keys.refresh();
    new AuditedChange(
            AuditedChange.SYSTEM,
            Action.DISCARD,
            "risk=overtaken",
            "the consumer sets whenOvertaken(DISCARD)")
        .record(tx, locked);
    return seen.size() == KEYS_AT_ONCE;
  }

  private boolean pruneItems(Transaction tx) throws SQLException {
    return tx.sql("redrive_engine.prune_items")
            .bind("consumer", consumerId)
            .bind("limit", PRUNE_BATCH)
            .update()
        > 0;
  }

  private static Duration sooner(Duration one, Duration other) {
    return one.compareTo(other) <= 0 ? one : other;
  }
}
