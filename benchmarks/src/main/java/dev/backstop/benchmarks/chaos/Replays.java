package dev.backstop.benchmarks.chaos;

import dev.backstop.triage.Standing;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The evidence of one broker's rehearsals, automatic redrives, reconciliations and reprocesses.
 * Times are in milliseconds since 1970.
 *
 * @param delivered every record of the input topics, copies included; none on SQS
 * @param reprocesses those that started, in that order
 */
record Replays(
    List<Delivered> delivered,
    List<KeyRow> keyRows,
    List<Pass> passes,
    List<AutomaticTries> automatic,
    List<Reconciled> reconciliations,
    List<Reprocessed> reprocesses) {

  /** Where a record is. As the end of a range, it is the first that lies outside. */
  record Position(String topic, int partition, long offset) {
    boolean isBeforeAny(List<Position> ends) {
      return ends.stream()
          .anyMatch(
              end -> end.topic.equals(topic) && end.partition == partition && offset < end.offset);
    }
  }

  /** A record at the broker, with its event's id and its timestamp. */
  record Delivered(Position position, long id, long at) {}

  /**
   * The row that every event of a key overwrites. Its lock puts the runs in the order in which they
   * did, which the ledger does not show when a reprocess runs beside a live message.
   */
  record KeyRow(String key, List<Long> runs) {}

  /** An event that passed a rehearsal on this release, and is still a dead letter. */
  record Pass(long rehearsal, long id, Release release) {}

  /**
   * The automatic replays of one kind and version that took one dead letter, apart from rehearsals
   * whose version was replaced.
   *
   * @param version null for the redrives that follow an outage
   */
  record AutomaticTries(long deadLetter, String kind, @Nullable String version, List<Long> ids) {}

  /**
   * A reconciliation that started.
   *
   * @param isLast whether it was the one over everything, after the consumers had finished
   * @param counts without zeros
   */
  record Reconciled(
      long id,
      boolean finished,
      boolean isLast,
      long since,
      List<Position> ends,
      Map<Standing, Long> counts) {}

  /**
   * What the operator asked of a reprocess.
   *
   * @param release the one that it was planned on, whose topics it covers
   * @param key null for all
   * @param done the events that had been applied since {@code since} when it was confirmed
   */
  record Order(Release release, long since, @Nullable String key, Set<Long> done) {
    boolean hasKey(String other) {
      return key == null || key.equals(other);
    }
  }

  /**
   * A reprocess that started.
   *
   * @param ends how far it read
   * @param failed the records that failed in it
   */
  record Reprocessed(
      long id,
      Order order,
      boolean finished,
      long startedAt,
      List<Position> ends,
      List<Position> failed) {}

  List<Object> all() {
    return Stream.of(delivered, keyRows, passes, automatic, reconciliations, reprocesses)
        .<Object>flatMap(List::stream)
        .toList();
  }
}
