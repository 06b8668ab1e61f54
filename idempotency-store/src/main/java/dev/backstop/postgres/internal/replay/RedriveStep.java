package dev.backstop.postgres.internal.replay;

import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.KeyRows;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.triage.Redrive.State;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** One step of one redrive, under the lock of its row: count what finished, then start more. */
final class RedriveStep {
  private static final long MIN_WAIT_MILLIS = 20;
  private static final long MAX_WAIT_MILLIS = 250;
  // As in a plan: too few for one bad key to stop the redrive.
  private static final int ITEMS_PER_HELD_KEY = 8;

  private final Transaction tx;
  private final Progress progress;
  private final long id;
  private final int consumerId;
  private final boolean paused;
  private final boolean blocking;
  private final boolean holdsKeys;
  private final Instant now;
  private final Instant movedAt;
  private final RedrivePacing pace;

  private RedriveStep(Transaction tx, ResultSet row) throws SQLException {
    this.tx = tx;
    pace = new RedrivePacing(RedriveRows.options(row), row.getLong("total"));
    progress = new Progress(tx, row, pace);
    id = progress.id;
    consumerId = progress.consumerId;
    now = progress.now;
    paused = row.getBoolean("paused");
    blocking = row.getBoolean("blocking");
    holdsKeys = row.getBoolean("holds_keys");
    movedAt = Columns.instant(row, "moved_at");
  }

  /** Takes a step, unless another instance is taking one. */
  static Taken step(Transaction tx, long redriveId, int ceiling) throws SQLException {

    Optional<RedriveStep> taken =
        tx.sql("redrive_engine.take")
            .bind("redrive", redriveId)
            .first(row -> new RedriveStep(tx, row));
    return taken.isPresent()
        ? taken.get().step(ceiling)
        : new Taken(false, Duration.ofMillis(MAX_WAIT_MILLIS));
  }

  private Taken step(int ceiling) throws SQLException {
    boolean counted = progress.countResults();
    if (progress.before == State.CANARY && pace.canaryFailed() && withdrawsMore()) {
      // Nothing is saved, so the next step counts the same results and goes on withdrawing.
      return new Taken(false, Duration.ofMillis(MIN_WAIT_MILLIS));
    }
    int room = paused ? 0 : pace.room(now, ceiling);
    int started = 0;
    if (room > 0) {
      started = feed(room);
    } else if (blocking) {
      skipBlocked();
    }
    if (!counted && room == 0) {
      // The longer nothing has happened, the less often it is worth looking.
      long wait = Duration.between(movedAt, now).toMillis() / 4;
      return new Taken(
          false, Duration.ofMillis(Math.min(MAX_WAIT_MILLIS, Math.max(MIN_WAIT_MILLIS, wait))));
    }
    progress.save();
    boolean more = room > 0 && pace.room(now, ceiling) > 0;
    return new Taken(started > 0, Duration.ofMillis(more ? 0 : MIN_WAIT_MILLIS));
  }

  private boolean withdrawsMore() throws SQLException {
    FixWithdrawal withdrawal = new FixWithdrawal(tx, id, consumerId);
    if (withdrawal.nextBatch(progress.fedThrough)) {
      return true;
    }
    if (pace.stoppedBecause != null) {
      pace.stoppedBecause += withdrawal.outcome();
    }
    return false;
  }

  private int feed(int room) throws SQLException {
    Set<Long> taken = new HashSet<>(progress.inFlight);
    List<Item> items = new ArrayList<>();
    if (holdsKeys && pace.state == State.RUNNING) {
      itemsOfHeldKeys(room).stream()
          .filter(item -> taken.add(item.messageId()))
          .forEach(items::add);
    }
    if (items.size() < room) {
      List<Item> next = nextItems(room - items.size());
      if (next.isEmpty() && items.isEmpty()) { // deleted by hand, which must not stop the consumer
        pace.fed(now, 0, Math.toIntExact(pace.pending()));
        return 0;
      }
      for (Item item : next) {
        progress.fedThrough = item.place();
        if (taken.add(item.messageId())) {
          items.add(item);
        }
      }
    }
    List<Long> ids = items.stream().map(Item::messageId).toList();
    KeyRows keys =
        KeyRows.lock(tx, consumerId, items.stream().map(Item::keyHash).collect(Collectors.toSet()));
    Set<Long> parked =
        tx
            .sql("redrive_engine.park_items")
            .bind("redrive", id)
            .bindLongs("ids", ids)
            .bindArray("redrives", "int4", items.stream().mapToInt(Item::redrives).toArray())
            .list(row -> row.getLong(1))
            .stream()
            .collect(Collectors.toSet());
    keys.refresh();
    skip(ids.stream().filter(messageId -> !parked.contains(messageId)).toList());
    progress.fed(parked, ids.size() - parked.size());
    return parked.size();
  }

  /** Those that live messages wait for, out of their turn. */
  private List<Item> itemsOfHeldKeys(int limit) throws SQLException {
    return tx.sql("holds.items_of_held_keys")
        .bind("consumer", consumerId)
        .bind("redrive", id)
        .bind("perKey", ITEMS_PER_HELD_KEY)
        .bind("limit", limit)
        .list(Item::read);
  }

  /** The next in the plan's order, which may have been fed out of turn and be in flight. */
  private List<Item> nextItems(int limit) throws SQLException {
    return tx.sql("redrive_engine.next_items")
        .bind("redrive", id)
        .bind("after", progress.fedThrough)
        .bind("limit", limit)
        .list(Item::read);
  }

  private void skip(List<Long> ids) throws SQLException {
    if (!ids.isEmpty()) {
      tx.sql("redrive_engine.skip_items").bind("redrive", id).bindLongs("ids", ids).update();
    }
  }

  /** Never in a step that feeds, which would lock two sets of keys out of order. */
  private void skipBlocked() throws SQLException {
    List<MessageRef> seen = blocked(progress.inFlight);
    if (!seen.isEmpty()) {
      KeyRows keys = MessageRef.lockKeys(tx, seen);
      List<MessageRef> locked = blocked(MessageRef.ids(seen));
      tx.sql("redrive_engine.unpark").bindLongs("ids", MessageRef.ids(locked)).update();
      skip(MessageRef.ids(locked));
      keys.refresh();
    }
  }

  private List<MessageRef> blocked(List<Long> ids) throws SQLException {
    return MessageRef.from(
        tx.sql("redrive_engine.blocked").bind("redrive", id).bindLongs("ids", ids));
  }

  /**
   * A step that was taken.
   *
   * @param parked whether it made messages due
   * @param next when to take another
   */
  record Taken(boolean parked, Duration next) {}

  /** A planned message, which may be gone by now. */
  private record Item(long messageId, long place, int redrives, UUID keyHash) {
    static Item read(ResultSet row) throws SQLException {
      return new Item(
          row.getLong("message_id"),
          row.getLong("place"),
          row.getInt("redrives"),
          row.getObject("key_hash", UUID.class));
    }
  }
}
