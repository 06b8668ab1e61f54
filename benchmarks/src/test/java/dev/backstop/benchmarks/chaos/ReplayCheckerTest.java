package dev.backstop.benchmarks.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.benchmarks.chaos.Event.Charge;
import dev.backstop.benchmarks.chaos.Event.Poison;
import dev.backstop.benchmarks.chaos.Evidence.Dead;
import dev.backstop.benchmarks.chaos.Evidence.Published;
import dev.backstop.benchmarks.chaos.Evidence.Request;
import dev.backstop.benchmarks.chaos.Evidence.Row;
import dev.backstop.benchmarks.chaos.Replays.AutomaticTries;
import dev.backstop.benchmarks.chaos.Replays.Delivered;
import dev.backstop.benchmarks.chaos.Replays.KeyRow;
import dev.backstop.benchmarks.chaos.Replays.Order;
import dev.backstop.benchmarks.chaos.Replays.Pass;
import dev.backstop.benchmarks.chaos.Replays.Position;
import dev.backstop.benchmarks.chaos.Replays.Reconciled;
import dev.backstop.benchmarks.chaos.Replays.Reprocessed;
import dev.backstop.triage.Standing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Each test spoils, in one way, a faultless history that has every kind of replay. */
class ReplayCheckerTest {
  private static final long SINCE = 100;
  private static final long ORDERED = 200;
  private static final List<Position> ENDS = List.of(position(8));

  // Event 0 lies before the range of the reprocess, which applies 1, 2 and 3.
  private final List<Event> sent =
      List.of(
          event(0, Poison.NONE, Charge.NONE),
          event(1, Poison.NONE, Charge.FOUND_AT_ONCE),
          event(2, Poison.NONE, Charge.NONE),
          event(3, Poison.UNTIL_FIXED, Charge.NONE),
          event(4, Poison.UNTIL_FIXED, Charge.NONE),
          event(5, Poison.NONE, Charge.DROPPED),
          event(6, Poison.NONE, Charge.FOUND_LATER));
  private final List<Row> ledger =
      list(first(0), first(1), first(2), first(3), again(1), again(2), again(3));
  private final List<Dead> dead =
      list(new Dead(4, "permanent", 1, "", false, null, false), inDoubt(5, null), inDoubt(6, "r6"));
  private final List<Request> requests =
      list(
          new Request(1, "r1", Mode.FIRST),
          new Request(5, null, Mode.FIRST),
          new Request(6, "r6", Mode.FIRST));
  private final List<Published> published = list();
  private final List<Pass> passes = list(new Pass(1, 4, Release.NEW));
  private final List<AutomaticTries> automatic =
      list(
          new AutomaticTries(9, "rehearsal", "NEW", List.of(1L)),
          new AutomaticTries(9, "redrive", null, List.of(2L, 3L, 4L)));
  private final List<Reconciled> reconciliations =
      list(
          midway(Map.of(Standing.DONE, 3L, Standing.PENDING, 4L)),
          last(Map.of(Standing.DONE, 5L, Standing.DEAD, 3L)));
  private final List<Position> failed = list();
  private final List<Row> overwrites = list();
  private boolean finished = true;

  @Test
  void passesAFaultlessHistory() {
    assertThat(violations()).isEmpty();
  }

  @Test
  void findsARehearsalThatCommitted() {
    ledger.add(row(3, Mode.REHEARSED, Release.NEW, ORDERED));
    assertThat(violations()).containsExactly(Violation.REHEARSAL_COMMITTED);
  }

  @Test
  void findsWhatARehearsalOrAReprocessPublished() {
    published.add(new Published(sent.get(4).publication(Mode.REHEARSED.newRun()), "a", 0));
    published.add(new Published(sent.get(2).publication(ledger.get(5).run()), "b", 0));
    assertThat(violations())
        .containsExactly(
            Violation.PUBLISHED_PHANTOM,
            Violation.REHEARSAL_PUBLISHED,
            Violation.REPROCESS_PUBLISHED);
  }

  @Test
  void findsTheCallsOfARehearsalOrAReprocess() {
    requests.set(0, new Request(1, "r1", Mode.REPROCESSED));
    requests.set(2, new Request(6, "r6", Mode.REHEARSED));
    assertThat(violations())
        .containsExactly(Violation.REHEARSAL_CALLED, Violation.REPROCESS_CALLED);
  }

  @Test
  void findsAPassOnAReleaseThatLacksTheFix() {
    passes.add(new Pass(2, 4, Release.OLD));
    assertThat(violations()).containsExactly(Violation.WRONGLY_PASSED);
  }

  @Test
  void findsAnEventAppliedByAReleaseThatLacksTheFix() {
    ledger.set(3, row(3, Mode.FIRST, Release.OLD, SINCE));
    assertThat(violations()).containsExactly(Violation.WRONGLY_APPLIED);
  }

  @Test
  void findsADeadLetterThatOneVersionRehearsedTwice() {
    automatic.add(new AutomaticTries(8, "rehearsal", "NEW", List.of(1L, 5L)));
    assertThat(violations()).containsExactly(Violation.AUTOMATIC_LOOP);
  }

  @Test
  void findsAStepSettledThoughItNeverArrived() {
    dead.set(1, inDoubt(5, "r6"));
    assertThat(violations()).contains(Violation.WRONGLY_SETTLED);
  }

  @Test
  void findsAStepLeftInDoubtThoughALookupWouldFindIt() {
    dead.set(2, inDoubt(6, null));
    assertThat(violations()).containsExactly(Violation.NOT_SETTLED);
  }

  @Test
  void findsARecordReconciledAsMissing() {
    reconciliations.add(midway(Map.of(Standing.DONE, 6L, Standing.MISSING, 1L)));
    assertThat(violations()).containsExactly(Violation.RECONCILED_MISSING);
  }

  @Test
  void findsAReconciliationThatCountedTooManyOrTooFew() {
    for (long done : List.of(6L, 8L)) {
      reconciliations.set(0, midway(Map.of(Standing.DONE, done)));
      assertThat(violations()).containsExactly(Violation.RECONCILED_WRONGLY);
    }
  }

  @Test
  void findsALastReconciliationThatDisagrees() {
    reconciliations.set(1, last(Map.of(Standing.DONE, 4L, Standing.DEAD, 4L)));
    assertThat(violations()).containsExactly(Violation.RECONCILED_WRONGLY);
  }

  @Test
  void findsAnEventThatAFinishedReprocessLeftOut() {
    ledger.remove(4);
    assertThat(violations()).containsExactly(Violation.NOT_REPROCESSED);
  }

  @Test
  void findsAnEventReprocessedTwice() {
    ledger.add(again(3));
    assertThat(violations()).containsExactly(Violation.REPROCESSED_TWICE);
  }

  @Test
  void findsAnEventReprocessedFromBeforeTheRange() {
    ledger.add(4, again(0));
    assertThat(violations()).contains(Violation.WRONGLY_REPROCESSED);
  }

  @Test
  void findsEventsReprocessedOutOfOrder() {
    Collections.swap(ledger, 4, 5);
    assertThat(violations()).containsExactly(Violation.REPROCESSED_OUT_OF_ORDER);
  }

  @Test
  void findsAKeyThatEndsOnAnOldEvent() {
    overwrites.addAll(ledger);
    Collections.swap(overwrites, 5, 6);
    assertThat(violations()).containsExactly(Violation.KEY_LEFT_ON_OLD);
  }

  @Test
  void aReprocessThatWasCutShortMayLeaveAKeyOnAnOldEvent() {
    ledger.remove(6);
    assertThat(violations()).containsExactly(Violation.NOT_REPROCESSED, Violation.KEY_LEFT_ON_OLD);

    finished = false;
    assertThat(violations()).isEmpty();
  }

  @Test
  void onlyAnEventThatNeedsAFixMayFailInAReprocess() {
    ledger.remove(6);
    failed.add(position(3));
    assertThat(violations()).isEmpty();

    ledger.remove(5);
    failed.add(position(2));
    assertThat(violations()).containsExactly(Violation.NOT_REPROCESSED);
  }

  @Test
  void onlyALongRunMustExerciseAllThatItsBrokerHas() {
    assertThat(lacking(Broker.KAFKA, 4)).isEmpty();
    assertThat(lacking(Broker.KAFKA, 5))
        .contains(Exercise.HEALED.label(), Exercise.REPROCESSES.label());
    assertThat(lacking(Broker.SQS_FIFO, 5))
        .contains(Exercise.HEALED.label())
        .doesNotContain(Exercise.REPROCESSES.label(), Exercise.FOUND.label());
  }

  private static List<String> lacking(Broker broker, int minutes) {
    return Exercise.lacking(
        broker, Duration.ofMinutes(minutes), Map.of(Exercise.FOUND, 1L), Map.of());
  }

  private Set<Violation> violations() {
    List<Delivered> delivered = new ArrayList<>();
    sent.forEach(
        event ->
            delivered.add(new Delivered(position(event.id()), event.id(), timeOf(event.id()))));
    delivered.add(new Delivered(position(7), 2, SINCE)); // a copy
    Order order = new Order(Release.OLD, SINCE, null, Set.of(1L, 2L, 3L));
    List<Long> runs = (overwrites.isEmpty() ? ledger : overwrites).stream().map(Row::run).toList();
    Replays replays =
        new Replays(
            delivered,
            List.of(new KeyRow("key", runs)),
            passes,
            automatic,
            reconciliations,
            List.of(new Reprocessed(1, order, finished, ORDERED, ENDS, failed)));
    List<Evidence.Balance> balances = Transfer.of(0).orElseThrow().changes();
    return Checker.check(
            new Evidence(
                sent, ledger, balances, dead, List.of(), requests, List.of(), published, replays,
                List.of()))
        .keySet();
  }

  private static Event event(long id, Poison poison, Charge charge) {
    return new Event(id, "key", poison, charge, 0, 0, false, false, false, 0, 0);
  }

  private static long timeOf(long id) {
    return id == 0 ? SINCE - 1 : SINCE;
  }

  private static Row first(long id) {
    return row(id, Mode.FIRST, Release.NEW, timeOf(id));
  }

  private static Row again(long id) {
    return row(id, Mode.REPROCESSED, Release.NEW, ORDERED);
  }

  private static Row row(long id, Mode mode, Release release, long at) {
    return new Row(id, "key", false, mode.newRun(), id == 1 ? "r1" : "", "", release, at);
  }

  private static Dead inDoubt(long id, @Nullable String receipt) {
    return new Dead(id, Checker.IN_DOUBT, 1, "", receipt == null, receipt, receipt != null);
  }

  private static Position position(long offset) {
    return new Position(Channel.IN, 0, offset);
  }

  private static Reconciled midway(Map<Standing, Long> counts) {
    return new Reconciled(1, true, false, SINCE, ENDS, counts);
  }

  private static Reconciled last(Map<Standing, Long> counts) {
    return new Reconciled(2, true, true, 0, ENDS, counts);
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  private static <T> List<T> list(T... items) {
    return new ArrayList<>(List.of(items));
  }
}
