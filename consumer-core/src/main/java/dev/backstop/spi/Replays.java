package dev.backstop.spi;

import dev.backstop.triage.Redrive;
import dev.backstop.triage.Standing;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The replays that need the user's code or the broker, which are all but redrives. Each has one
 * instance as its <em>carrier</em> at a time. A change by any other instance, or to a replay that
 * has ended, does nothing and gives false.
 */
public interface Replays {
  /** Becomes the carrier of those that have no live one, and gives all that it now carries. */
  List<Replay> take();

  /** Records where a replay's range lies. */
  boolean locate(long id, List<Cursor> cursors, List<String> cautions);

  /** Ends a replay that cannot go on. */
  boolean stop(long id, String because);

  /**
   * What the store knows of some messages, in one snapshot.
   *
   * @param origins to look for among stored and erased messages, and in the inbox
   * @param claims to look for in the inbox
   */
  TraceRows traces(Collection<UUID> origins, Collection<UUID> claims);

  /** The steps of a rehearsal. */
  Rehearsals rehearsals();

  /**
   * Adds to a reconciliation, and stores the missing as dead letters if it repairs.
   *
   * @param moved the cursor after these records
   */
  boolean account(long id, Cursor moved, Map<Standing, Long> counts, List<RawMessage> missing);

  /** The steps of a reprocess. */
  Reprocesses reprocesses();

  /** Ends a reconciliation or a reprocess that has read all it had to. */
  boolean finish(long id);

  /** What {@code lookUpStep} settles. */
  StepsInDoubt stepsInDoubt();

  /** What {@code autoRedrive} orders. */
  AutoRedrives automatic();

  /**
   * A replay as its carrier finds it.
   *
   * @param term how often it has been given a carrier. If that has changed, another instance has
   *     moved it on.
   * @param holdsKeys whether live messages may be waiting for it
   * @param since null for a rehearsal
   * @param key the one ordering key that it reads; null for all
   * @param cursors null until its range has been found
   */
  @SuppressWarnings("ArrayRecordComponent") // nobody changes it
  record Replay(
      long id,
      Redrive.Kind kind,
      boolean holdsKeys,
      @Nullable Instant since,
      @Nullable Instant until,
      byte @Nullable [] key,
      @Nullable List<Cursor> cursors,
      int term) {}

  /**
   * How far a partition has been read.
   *
   * @param end where it ended, as last seen
   */
  record Cursor(Partition partition, long position, long end) {
    /** The same, further on. */
    public Cursor at(long next) {
      return new Cursor(partition, next, Math.max(next, end));
    }
  }
}
