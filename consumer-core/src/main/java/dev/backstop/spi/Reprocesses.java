package dev.backstop.spi;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** What the carrier of a reprocess asks of the store. See {@link Replays}. */
public interface Reprocesses {
  /**
   * Counts the messages that have finished, which may stop the reprocess.
   *
   * @param maxInFlight how many it may have parked at once
   * @return empty if it has ended, or has another carrier
   */
  Optional<Pace> step(long id, int maxInFlight);

  /**
   * Parks records to be applied again, each behind the stored messages of its key.
   *
   * @param moved the cursors after them
   */
  boolean feed(long id, List<Replays.Cursor> moved, List<RawMessage> records);

  /**
   * Takes these claims of a reprocess, so that the messages which would are duplicates.
   *
   * @return also false if it has fed a record already
   */
  boolean exclude(long id, Set<UUID> claimHashes);

  /** Has all instances stop fetching, for this long or until the reprocess ends. */
  boolean holdIntake(long id, Duration atMost);

  /**
   * Where a reprocess stands.
   *
   * @param room how many messages it may feed now
   * @param inFlight how many of those that it has fed are unfinished
   */
  record Pace(int room, int inFlight) {}
}
