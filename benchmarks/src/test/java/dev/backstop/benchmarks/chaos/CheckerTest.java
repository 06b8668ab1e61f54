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

  private final List<Event> sent =
      List.of(
          event(0, Poison.NONE, Charge.NONE, true),
          event(1, Poison.NONE, Charge.ANSWERED, true),
          event(2, Poison.NONE, Charge.NONE, false),
          event(3, Poison.PERMANENT, Charge.NONE, true),
          event(4, Poison.NONE, Charge.UNANSWERED, false),
          new Event(5, "other", Poison.NONE, Charge.NONE, 0, 0, false, false, true));
  private final List<Row> ledger = list(row(0, ""), row(1, "r1"), row(2, ""), refundBookedAs(true));
  private final List<Evidence.Balance> balances =
      new ArrayList<>(Transfer.of(0).orElseThrow().changes());
  private final List<Dead> dead = list(dead(3, "permanent"), dead(4, "in-doubt"));
  private final List<Sighting> sightings =
      list(
          new Sighting(3, "permanent", List.of(), List.of()),
          new Sighting(4, "in-doubt", List.of("overtaken"), List.of("in-doubt", "overtaken")));
  private final List<Request> requests = list(new Request(1, "r1"), new Request(4, "r4"));
  private final List<Published> published =
      list(published(0, "a"), published(1, "b"), published(0, "a"));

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
    requests.add(new Request(1, "again"));
    assertThat(violations()).containsExactly(Violation.REQUESTED_TWICE);
  }

  @Test
  void findsAnUnknownOutcomeThatIsNotInDoubt() {
    dead.set(1, dead(4, "transient"));
    assertThat(violations()).contains(Violation.UNKNOWN_NOT_IN_DOUBT);
  }

  @Test
  void findsDoubtThatARedriveIgnores() {
    dead.set(1, new Dead(4, "in-doubt", 1, "", false, true));
    assertThat(violations()).containsExactly(Violation.IN_DOUBT_NOT_REFUSED);
  }

  @Test
  void findsAMissingPublishedMessage() {
    published.remove(1);
    assertThat(violations()).containsExactly(Violation.PUBLISHED_MISSING);
  }

  @Test
  void findsAMessagePublishedByAnAttemptThatRolledBack() {
    published.add(new Published(1, RUN + 1, "key", "b"));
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

  private Set<Violation> violations() {
    return Checker.check(
            new Evidence(sent, ledger, balances, dead, sightings, requests, published, List.of()))
        .keySet();
  }

  private static Event event(long id, Poison poison, Charge charge, boolean publishes) {
    return new Event(id, "key", poison, charge, 0, 0, false, publishes, false);
  }

  private static Row row(long id, String receipt) {
    return new Row(id, "key", false, RUN, receipt, "", "");
  }

  private static Row refundBookedAs(boolean refund) {
    return new Row(5, "other", refund, RUN, "", "", "");
  }

  private static Dead dead(long id, String kind) {
    return new Dead(id, kind, 1, "", kind.equals("in-doubt"), false);
  }

  private static Published published(long id, String header) {
    return new Published(id, RUN, "key", header);
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  private static <T> List<T> list(T... items) {
    return new ArrayList<>(List.of(items));
  }
}
