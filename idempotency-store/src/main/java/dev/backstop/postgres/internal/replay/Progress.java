package dev.backstop.postgres.internal.replay;

import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.triage.Redrive.State;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * The counts of a replay that parks messages to run: a redrive or a reprocess. It lives for one
 * transaction, which holds the lock of the replay's row.
 */
final class Progress {
  final long id;
  final int consumerId;
  final Instant now;
  final RedrivePacing pace;
  final State before;
  List<Long> inFlight;
  long fedThrough;
  private final Transaction tx;

  Progress(Transaction tx, ResultSet row, RedrivePacing pace) throws SQLException {
    this.tx = tx;
    this.pace = pace;
    id = row.getLong("id");
    consumerId = row.getInt("consumer_id");
    now = Columns.instant(row, "now");
    inFlight = Columns.ids(row, "in_flight");
    fedThrough = row.getLong("fed_through");
    before = RedriveRows.state(row);
    pace.state = before;
    pace.processed = row.getLong("processed");
    pace.failed = row.getLong("failed");
    pace.skipped = row.getLong("skipped");
    pace.inFlight = inFlight.size();
    pace.sampleRan = row.getLong("sample_ran");
    pace.sampleFailed = row.getLong("sample_failed");
    pace.nextFeedAt = Columns.instant(row, "next_feed_at");
  }

  /** Counts those in flight that have finished, and says whether there were any. */
  boolean countResults() throws SQLException {
    if (inFlight.isEmpty()) {
      return false;
    }
    int were = inFlight.size();
    tx.sql("redrive_engine.let_go_deferred")
        .bind("redrive", id)
        .bind("consumer", consumerId)
        .bindLongs("ids", inFlight)
        .update();
    inFlight =
        tx.sql("redrive_engine.results")
            .bind("redrive", id)
            .bindLongs("ids", inFlight)
            .one(
                row -> {
                  pace.finished(
                      row.getLong("processed"), row.getLong("failed"), row.getLong("skipped"));
                  return Columns.ids(row, "in_flight");
                });
    return inFlight.size() < were;
  }

  /** Counts the messages that have been parked, and so many that were not fit to be. */
  void fed(Collection<Long> parked, int passedOver) {
    inFlight = Stream.concat(inFlight.stream(), parked.stream()).toList();
    pace.fed(now, parked.size(), passedOver);
  }

  void save() throws SQLException {
    tx.sql("redrive_engine.save_progress")
        .bind("redrive", id)
        .bind("state", pace.state.label())
        .bind("processed", pace.processed)
        .bind("failed", pace.failed)
        .bind("skipped", pace.skipped)
        .bindLongs("inFlight", inFlight)
        .bind("fedThrough", fedThrough)
        .bind("sampleRan", pace.sampleRan)
        .bind("sampleFailed", pace.sampleFailed)
        .bind("nextFeedAt", pace.nextFeedAt)
        .update();
    if (pace.state.ended() && !before.ended()) {
      RedriveRows.end(tx, id, pace.state, pace.stoppedBecause);
      if (pace.stoppedBecause != null) {
        RedriveRows.auditStop(tx, id, pace.stoppedBecause);
      }
    }
  }
}
