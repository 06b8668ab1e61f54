package dev.backstop.benchmarks.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.benchmarks.chaos.Event.Charge;
import dev.backstop.benchmarks.chaos.Event.Poison;
import dev.backstop.benchmarks.chaos.Evidence.Dead;
import dev.backstop.benchmarks.chaos.Evidence.Published;
import dev.backstop.benchmarks.chaos.Evidence.Request;
import dev.backstop.benchmarks.chaos.Evidence.Row;
import dev.backstop.benchmarks.chaos.Evidence.Sighting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Each test spoils a faultless history in one way. */
class CheckerTest {
  private static final long RUN = 7;
  private static final long DUE = 1_000;
  private static final String OUTSIDE = OutsideWriter.KEYS.get(0);
  private static final Replays NO_REPLAYS =
      new Replays(List.of(), List.of(), List.of(), List.of(), List.of(), List.of());

  private final List<Event> sent =
      List.of(
          event(0, Poison.NONE, Charge.NONE, true),
          event(1, Poison.NONE, Charge.ANSWERED, true),
          event(2, Poison.NONE, Charge.NONE, false),
          event(3, Poison.PERMANENT, Charge.NONE, true),
          event(4, Poison.NONE, Charge.UNANSWERED, false),
          new Event(5, "other", Poison.NONE, Charge.NONE, 0, 0, false, false, true, 0, 0),
          new Event(6, "waits", Poison.NONE, Charge.NONE, 0, 0, false, true, false, DUE, DUE));
  private final List<Row> ledger =
      list(row(0, ""), row(1, "r1"), row(2, ""), refundBookedAs(true), deferredAt(DUE));
  private final List<Evidence.Balance> balances =
      new ArrayList<>(Transfer.of(0).orElseThrow().changes());
  private final List<Dead> dead = list(dead(3, "permanent"), dead(4, "in-doubt"));
  private final List<Sighting> sightings =
      list(
          new Sighting(3, "permanent", List.of(), List.of()),
          new Sighting(4, "in-doubt", List.of("overtaken"), List.of("in-doubt", "overtaken")));
  private final List<Request> requests =
      list(new Request(1, "r1", Mode.FIRST), new Request(4, "r4", Mode.FIRST));
  private final List<Publication> outside =
      list(outside(0, 0), outside(1, DUE), outside(2, 0), outside(3, DUE), outside(4, DUE - 1));
  private final Published handlersTimer = new Published(sent.get(6).publication(RUN), "t", DUE);
  // The outside timers are passed by later messages that are due sooner.
  private final List<Published> published =
      list(
          published(0, "a"),
          published(1, "b"),
          published(0, "a"),
          handlersTimer,
          arrival(0),
          arrival(2),
          arrival(4),
          arrival(1),
          arrival(3));

  @Test
  void passesAFaultlessHistoryInWhichAPublishedMessageRepeats() {
    assertThat(violations()).isEmpty();
  }

  @Test
  void findsALostEvent() {
    ledger.remove(2);
    assertThat(violations()).containsExactly(Violation.LOST);
  }

  @Test
  void findsAnEventAppliedTwice() {
    ledger.add(row(2, ""));
    assertThat(violations()).containsExactly(Violation.DUPLICATED);
  }

  @Test
  void findsATransferOfWhichOnlyHalfWasApplied() {
    balances.remove(1);
    assertThat(violations()).containsExactly(Violation.WRONG_BALANCE);
  }

  @Test
  void findsEventsOutOfOrder() {
    Collections.swap(ledger, 1, 2);
    assertThat(violations()).containsExactly(Violation.OUT_OF_ORDER);
  }

  @Test
  void findsAHealthyEventAmongTheDeadLetters() {
    ledger.remove(2);
    dead.add(dead(2, "in-doubt"));
    assertThat(violations()).containsExactly(Violation.WRONGLY_DEAD_LETTERED);
  }

  @Test
  void findsPoisonThatWasApplied() {
    dead.remove(0);
    ledger.add(row(3, ""));
    assertThat(violations()).contains(Violation.WRONGLY_APPLIED);
  }

  @Test
  void findsAReceiptThatTheEndpointNeverGave() {
    ledger.set(1, row(1, "forged"));
    assertThat(violations()).containsExactly(Violation.WRONGLY_APPLIED);
  }

  @Test
  void findsARefundThatWasBookedAsAPayment() {
    ledger.set(3, refundBookedAs(false));
    assertThat(violations()).containsExactly(Violation.MISROUTED);
  }

  @Test
  void findsADeadLetterThatVanished() {
    dead.remove(0);
    assertThat(violations()).containsExactly(Violation.LOST, Violation.DEAD_LETTER_VANISHED);
  }

  @Test
  void findsADeadLetterThatVanishedIntoTheLedger() {
    sightings.add(new Sighting(2, "in-doubt", List.of(), List.of()));
    assertThat(violations()).containsExactly(Violation.DEAD_LETTER_VANISHED);
  }

  @Test
  void anAnsweredChargeMayBeRedrivenOnlyIfItWasADeadLetterForItsDoubt() {
    sightings.add(new Sighting(1, "in-doubt", List.of(), List.of()));
    assertThat(violations()).isEmpty();

    sightings.add(new Sighting(1, "transient", List.of(), List.of()));
    assertThat(violations()).containsExactly(Violation.DEAD_LETTER_VANISHED);
  }

  @Test
  void findsAVerdictThatIgnoredARiskForAWhile() {
    sightings.add(new Sighting(4, "in-doubt", List.of("overtaken"), List.of("in-doubt")));
    assertThat(violations()).containsExactly(Violation.RISK_IGNORED);
  }

  @Test
  void findsARequestReceivedTwice() {
    requests.add(new Request(1, "again", Mode.FIRST));
    assertThat(violations()).containsExactly(Violation.REQUESTED_TWICE);
  }

  @Test
  void findsAnUnknownOutcomeThatIsNotInDoubt() {
    dead.set(1, dead(4, "transient"));
    assertThat(violations()).contains(Violation.UNKNOWN_NOT_IN_DOUBT);
  }

  @Test
  void findsDoubtThatARedriveIgnores() {
    dead.set(1, new Dead(4, "in-doubt", 1, "", false, null, true));
    assertThat(violations()).containsExactly(Violation.IN_DOUBT_NOT_REFUSED);
  }

  @Test
  void findsAMissingPublishedMessage() {
    published.remove(1);
    assertThat(violations()).containsExactly(Violation.PUBLISHED_MISSING);
  }

  @Test
  void findsAMessagePublishedByAnAttemptThatRolledBack() {
    published.add(new Published(new Publication(1, RUN + 1, "key", 0), "b", 0));
    assertThat(violations()).containsExactly(Violation.PUBLISHED_PHANTOM);
  }

  @Test
  void findsMessagesPublishedOutOfOrder() {
    published.remove(0);
    assertThat(violations()).containsExactly(Violation.PUBLISHED_OUT_OF_ORDER);
  }

  @Test
  void findsAnIdThatChangesOrIsShared() {
    published.set(2, published(0, "c"));
    assertThat(violations()).containsExactly(Violation.PUBLISHED_UNSTABLE_ID);

    published.remove(2);
    published.set(1, published(1, "a"));
    assertThat(violations()).containsExactly(Violation.PUBLISHED_UNSTABLE_ID);
  }

  @Test
  void findsADeferredEventThatWasAppliedEarly() {
    ledger.set(4, deferredAt(DUE - 1));
    assertThat(violations()).containsExactly(Violation.APPLIED_EARLY);
  }

  @Test
  void findsAMissingOutsideMessage() {
    published.remove(arrival(2));
    assertThat(violations()).containsExactly(Violation.OUTSIDE_MISSING);
  }

  @Test
  void findsAnOutsideMessageWhoseTransactionRolledBack() {
    outside.remove(2);
    assertThat(violations()).containsExactly(Violation.OUTSIDE_PHANTOM);
  }

  @Test
  void findsOutsideMessagesOutOfOrder() {
    swap(arrival(0), arrival(2));
    assertThat(violations()).containsExactly(Violation.OUTSIDE_OUT_OF_ORDER);
  }

  @Test
  void findsAnOutsideMessageThatALaterTimerPassed() {
    swap(arrival(2), arrival(4));
    assertThat(violations()).containsExactly(Violation.OUTSIDE_OUT_OF_ORDER);
  }

  @Test
  void findsALostTimerOfAHandler() {
    published.remove(handlersTimer);
    assertThat(violations()).containsExactly(Violation.TIMER_LOST);
  }

  @Test
  void findsALostTimerOfAnOutsideTransaction() {
    published.remove(arrival(1));
    assertThat(violations()).containsExactly(Violation.TIMER_LOST);
  }

  @Test
  void findsATimerThatNoCommittedRunSet() {
    published.add(new Published(sent.get(6).publication(RUN + 1), "t", DUE));
    assertThat(violations()).containsExactly(Violation.TIMER_PHANTOM);
  }

  @Test
  void findsATimerThatWasSentEarly() {
    published.set(3, new Published(handlersTimer.message(), "t", DUE - 1));
    assertThat(violations()).containsExactly(Violation.TIMER_EARLY);
  }

  @Test
  void findsTimersOfOneTimeOutOfOrder() {
    swap(arrival(1), arrival(3));
    assertThat(violations()).containsExactly(Violation.TIMER_OUT_OF_ORDER);
  }

  private void swap(Published one, Published other) {
    Collections.swap(published, published.indexOf(one), published.indexOf(other));
  }

  private Published arrival(int id) {
    return new Published(outside.get(id), "outside " + id, DUE);
  }

  private static Publication outside(long id, long notBefore) {
    return new Publication(id, RUN, OUTSIDE, notBefore);
  }

  private static Row deferredAt(long at) {
    return new Row(6, "waits", false, RUN, "", "", Release.OLD, at);
  }

  private Set<Violation> violations() {
    return Checker.check(
            new Evidence(
                sent,
                ledger,
                balances,
                dead,
                sightings,
                requests,
                outside,
                published,
                NO_REPLAYS,
                List.of()))
        .keySet();
  }

  private static Event event(long id, Poison poison, Charge charge, boolean publishes) {
    return new Event(id, "key", poison, charge, 0, 0, false, publishes, false, 0, 0);
  }

  private static Row row(long id, String receipt) {
    return new Row(id, "key", false, RUN, receipt, "", Release.OLD, 0);
  }

  private static Row refundBookedAs(boolean refund) {
    return new Row(5, "other", refund, RUN, "", "", Release.NEW, 0);
  }

  private static Dead dead(long id, String kind) {
    return new Dead(id, kind, 1, "", kind.equals("in-doubt"), null, false);
  }

  private static Published published(long id, String header) {
    return new Published(new Publication(id, RUN, "key", 0), header, 0);
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  private static <T> List<T> list(T... items) {
    return new ArrayList<>(List.of(items));
  }
}
