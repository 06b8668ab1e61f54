package dev.backstop.benchmarks.chaos;

import dev.backstop.benchmarks.chaos.Event.Charge;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How much a run made of shared transactions and of each kind of replay. A long run fails if it
 * left one out.
 */
enum Exercise {
  SHARED("shared transactions committed", Needed.ALWAYS),
  SHARED_BY_A_KEY("  with several messages of one key", Needed.ALWAYS),
  REHEARSALS("rehearsals ordered, and finished", Needed.ALWAYS),
  AUTOMATIC_REHEARSALS("automatic rehearsals finished", Needed.ALWAYS),
  SUPERSEDED("rehearsals whose version was replaced", Needed.NEVER),
  HEALED("dead letters healed by a release", Needed.ALWAYS),
  FOUND("lost answers settled by a lookup", Needed.ALWAYS),
  FOUND_FOR_DEAD("  of dead letters", Needed.ALWAYS),
  NOT_FOUND("never charged, and left in doubt", Needed.ALWAYS),
  RECONCILIATIONS("reconciliations under faults, finished", Needed.ON_KAFKA),
  RECONCILED_AT_END("records in the last reconciliation", Needed.ON_KAFKA),
  REPROCESSES("reprocesses finished", Needed.ON_KAFKA),
  REPROCESSES_CUT_SHORT("reprocesses stopped or cancelled", Needed.NEVER),
  REPROCESSED("applied once more", Needed.ON_KAFKA),
  REPROCESSED_CHARGES("  with a recorded charge", Needed.ON_KAFKA);

  private static final Duration LONG_RUN = Duration.ofMinutes(5);

  private enum Needed {
    ALWAYS,
    ON_KAFKA,
    NEVER
  }

  private final String label;
  private final Needed needed;

  Exercise(String label, Needed needed) {
    this.label = label;
    this.needed = needed;
  }

  String label() {
    return label;
  }

  static Map<Exercise, Long> count(ReplayRecords records, Evidence evidence) throws SQLException {
    Map<Exercise, Long> counts = new EnumMap<>(Exercise.class);
    for (Exercise each : values()) {
      counts.put(each, each.countIn(records, evidence));
    }
    return counts;
  }

  static boolean isLong(Duration run) {
    return run.compareTo(LONG_RUN) >= 0;
  }

  /** What a run of this length should have exercised, and has not. */
  static List<String> lacking(
      Broker broker, Duration length, Map<Exercise, Long> counts, Map<Tally, Long> tallies) {
    List<String> lacking = new ArrayList<>();
    if (isLong(length)) {
      Stream.of(values())
          .filter(
              each ->
                  each.needed == Needed.ALWAYS
                      || (each.needed == Needed.ON_KAFKA && broker.rereads()))
          .filter(each -> counts.getOrDefault(each, 0L) == 0)
          .forEach(each -> lacking.add(each.label.strip()));
      Stream.of(Tally.REHEARSED_RUNS, Tally.REHEARSED_CALLS)
          .filter(tally -> tallies.getOrDefault(tally, 0L) == 0)
          .forEach(tally -> lacking.add(tally.label().strip()));
    }
    return lacking;
  }

  private long countIn(ReplayRecords records, Evidence evidence) throws SQLException {
    List<Replays.Reconciled> reconciliations = evidence.replays().reconciliations();
    return switch (this) {
      case SHARED -> records.records().sharedTransactions("true");
      case SHARED_BY_A_KEY ->
          records.records().sharedTransactions("count(distinct key) < count(*)");
      case REHEARSALS -> records.finishedRehearsals(false);
      case AUTOMATIC_REHEARSALS -> records.finishedRehearsals(true);
      case SUPERSEDED -> records.started("superseded");
      case HEALED -> records.healed();
      case FOUND ->
          withLostAnswer(evidence, evidence.rows(Mode.FIRST).stream().map(Evidence.Row::id))
              + FOUND_FOR_DEAD.countIn(records, evidence);
      case FOUND_FOR_DEAD ->
          withLostAnswer(
              evidence,
              evidence.deadLetters().stream()
                  .filter(dead -> dead.receipt() != null)
                  .map(Evidence.Dead::id));
      case NOT_FOUND -> neverCharged(evidence);
      case RECONCILIATIONS ->
          reconciliations.stream().filter(each -> each.finished() && !each.isLast()).count();
      case RECONCILED_AT_END ->
          reconciliations.stream()
              .filter(Replays.Reconciled::isLast)
              .flatMap(last -> last.counts().values().stream())
              .mapToLong(count -> count)
              .sum();
      case REPROCESSES -> records.finishedReprocesses();
      case REPROCESSES_CUT_SHORT -> records.started("kind = 'reprocess' and state <> 'finished'");
      case REPROCESSED -> evidence.rows(Mode.REPROCESSED).size();
      case REPROCESSED_CHARGES ->
          evidence.rows(Mode.REPROCESSED).stream().filter(row -> !row.receipt().isEmpty()).count();
    };
  }

  private static long withLostAnswer(Evidence evidence, Stream<Long> ids) {
    Set<Long> lost =
        evidence.sent().stream()
            .filter(
                event ->
                    event.charge() == Charge.FOUND_AT_ONCE || event.charge() == Charge.FOUND_LATER)
            .map(Event::id)
            .collect(Collectors.toSet());
    return ids.filter(lost::contains).count();
  }

  private static long neverCharged(Evidence evidence) {
    Set<Long> charged =
        evidence.requests().stream()
            .filter(request -> request.receipt() != null)
            .map(Evidence.Request::id)
            .collect(Collectors.toSet());
    return evidence.deadLetters().stream()
        .filter(dead -> dead.stepOpen() && !charged.contains(dead.id()))
        .count();
  }
}
