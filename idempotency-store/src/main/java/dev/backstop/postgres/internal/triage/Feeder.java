package dev.backstop.postgres.internal.triage;

import dev.backstop.spi.Upkeep;
import dev.backstop.triage.Action;
import dev.backstop.triage.Redrive.State;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One step of one redrive, under the lock of its row: count what finished, then start more. */
final class Feeder {
  private static final long MIN_WAIT_MILLIS = 20;
  private static final long MAX_WAIT_MILLIS = 250;

  private final Tx tx;
  private final long id;
  private final int consumerId;
  private final boolean paused;
  private final boolean blocking;
  private final Instant now;
  private final Instant movedAt;
  private final Pace pace;
  private List<Long> inFlight;
  private long fedThrough;

  private Feeder(Tx tx, ResultSet row) throws SQLException {
    this.tx = tx;
    id = row.getLong("id");
    consumerId = row.getInt("consumer_id");
    paused = row.getBoolean("paused");
    blocking = row.getBoolean("blocking");
    now = Rows.instant(row, "now");
    movedAt = Rows.instant(row, "moved_at");
    inFlight = Rows.ids(row, "in_flight");
    fedThrough = row.getLong("fed_through");
    pace = new Pace(Redrives.options(row), row.getLong("total"));
    pace.state = Redrives.state(row);
    pace.processed = row.getLong("processed");
    pace.failed = row.getLong("failed");
    pace.skipped = row.getLong("skipped");
    pace.inFlight = inFlight.size();
    pace.sampleRan = row.getLong("sample_ran");
    pace.sampleFailed = row.getLong("sample_failed");
    pace.nextFeedAt = Rows.instant(row, "next_feed_at");
  }

  /** Takes a step, unless another instance is taking one. */
  static Upkeep.Advance step(Tx tx, long redriveId, int ceiling) {

    return tx.query("take-redrive")
        .bind("redrive", redriveId)
        .map((row, ctx) -> new Feeder(tx, row))
        .findOne()
        .map(feeder -> feeder.step(ceiling))
        .orElse(new Upkeep.Advance(false, Duration.ofMillis(MAX_WAIT_MILLIS)));
  }

  private Upkeep.Advance step(int ceiling) {
    State before = pace.state;
    boolean counted = countResults();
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
      return new Upkeep.Advance(
          false, Duration.ofMillis(Math.min(MAX_WAIT_MILLIS, Math.max(MIN_WAIT_MILLIS, wait))));
    }
    save(before);
    boolean more = room > 0 && pace.room(now, ceiling) > 0;
    return new Upkeep.Advance(started > 0, Duration.ofMillis(more ? 0 : MIN_WAIT_MILLIS));
  }

  private boolean countResults() {
    if (inFlight.isEmpty()) {
      return false;
    }
    int before = inFlight.size();
    inFlight =
        tx.query("results")
            .bind("redrive", id)
            .bindArray("ids", Long.class, inFlight)
            .map(
                (row, ctx) -> {
                  pace.finished(
                      row.getLong("processed"), row.getLong("failed"), row.getLong("skipped"));
                  return Rows.ids(row, "in_flight");
                })
            .one();
    return inFlight.size() < before;
  }

  private int feed(int room) {
    List<Item> items =
        tx.query("next-items")
            .bind("redrive", id)
            .bind("after", fedThrough)
            .bind("limit", room)
            .map(
                (row, ctx) ->
                    new Item(
                        row.getLong("message_id"),
                        row.getLong("place"),
                        row.getInt("redrives"),
                        row.getObject("key_hash", UUID.class)))
            .list();
    if (items.isEmpty()) { // deleted by hand, which must not stop the consumer
      pace.fed(now, 0, Math.toIntExact(pace.pending()));
      return 0;
    }
    List<Long> ids = items.stream().map(Item::messageId).toList();
    Tx.LockedKeys keys =
        tx.lock(consumerId, items.stream().map(Item::keyHash).collect(Collectors.toSet()));
    Set<Long> parked =
        tx.query("park-items")
            .bind("redrive", id)
            .bindArray("ids", Long.class, ids)
            .bindArray("redrives", Integer.class, items.stream().map(Item::redrives).toList())
            .mapTo(Long.class)
            .set();
    keys.refresh();
    skip(ids.stream().filter(messageId -> !parked.contains(messageId)).toList());
    inFlight = Stream.concat(inFlight.stream(), parked.stream()).toList();
    fedThrough = items.get(items.size() - 1).place();
    pace.fed(now, parked.size(), ids.size() - parked.size());
    return parked.size();
  }

  private void skip(List<Long> ids) {
    if (!ids.isEmpty()) {
      tx.update("skip-items").bind("redrive", id).bindArray("ids", Long.class, ids).execute();
    }
  }

  /** Never in a step that feeds, which would lock two sets of keys out of order. */
  private void skipBlocked() {
    List<Candidate> seen = blocked(inFlight);
    if (!seen.isEmpty()) {
      Tx.LockedKeys keys = tx.lock(seen);
      List<Candidate> locked = blocked(Candidate.ids(seen));
      tx.update("unpark", locked).execute();
      skip(Candidate.ids(locked));
      keys.refresh();
    }
  }

  private List<Candidate> blocked(List<Long> ids) {
    return Candidate.from(
        tx.query("blocked").bind("redrive", id).bindArray("ids", Long.class, ids));
  }

  private void save(State before) {
    tx.update("save-progress")
        .bind("redrive", id)
        .bind("state", pace.state.label())
        .bind("processed", pace.processed)
        .bind("failed", pace.failed)
        .bind("skipped", pace.skipped)
        .bindArray("inFlight", Long.class, inFlight)
        .bind("fedThrough", fedThrough)
        .bind("sampleRan", pace.sampleRan)
        .bind("sampleFailed", pace.sampleFailed)
        .bind("nextFeedAt", pace.nextFeedAt)
        .execute();
    if (pace.state.ended() && !before.ended()) {
      String because = pace.stoppedBecause;
      Redrives.end(tx, id, pace.state, because);
      if (because != null) {
        new Audit(Audit.SYSTEM, Action.STOP, "redrive=" + id, because)
            .record(tx, consumerId, id, pace.pending());
      }
    }
  }

  /** A planned message, which may be gone by now. */
  private record Item(long messageId, long place, int redrives, UUID keyHash) {}
}
