package dev.backstop.benchmarks.chaos;

import dev.backstop.benchmarks.chaos.Event.Charge;
import dev.backstop.benchmarks.chaos.Event.Poison;
import dev.backstop.benchmarks.chaos.Evidence.Dead;
import dev.backstop.benchmarks.chaos.Evidence.Request;
import dev.backstop.benchmarks.chaos.Evidence.Row;
import dev.backstop.benchmarks.chaos.Evidence.Sighting;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Compares what was sent with what happened. It uses no code of the runtime, and knows no fault.
 */
final class Checker {
  static final String IN_DOUBT = "in-doubt";

  private final Evidence evidence;
  private final Map<Long, List<Event>> sent;
  private final List<Row> firstRows;
  private final Map<Long, List<Row>> rows;
  private final Map<Long, List<Dead>> deadLetters;
  private final Map<Long, List<Request>> requests;
  private final Map<Violation, List<String>> found = new EnumMap<>(Violation.class);

  /** Notes a violation if there is one. */
  interface Findings {
    void flag(boolean violated, Violation violation, Object what);
  }

  private Checker(Evidence evidence) {
    this.evidence = evidence;
    sent = byId(evidence.sent(), Event::id);
    firstRows = evidence.rows(Mode.FIRST);
    rows = byId(firstRows, Row::id);
    deadLetters = byId(evidence.deadLetters(), Dead::id);
    requests = byId(evidence.requests(), Request::id);
  }

  /** Every violation in words, by type. Empty if all guarantees held. */
  static Map<Violation, List<String>> check(Evidence evidence) {
    Checker checker = new Checker(evidence);
    for (Event event : evidence.sent()) {
      checker.checkOutcome(event);
      checker.checkCharge(event);
    }
    checker.checkLedger();
    checker.checkBalances();
    checker.checkSightings();
    checker.checkPublished();
    new ReplayChecker(evidence, checker::flag).check();
    new ReprocessChecker(evidence, checker::flag).check();
    evidence.troubles().forEach(trouble -> checker.flag(true, Violation.TROUBLE, trouble));
    return checker.found;
  }

  private void checkOutcome(Event event) {
    List<Row> applied = of(rows, event.id());
    List<Dead> dead = of(deadLetters, event.id());
    flag(applied.isEmpty() && dead.isEmpty(), Violation.LOST, event);
    flag(applied.size() > 1, Violation.DUPLICATED, applied);
    // What cannot be decoded has no idempotency key, so each copy is a dead letter.
    flag(dead.size() > 1 && event.poison() != Poison.UNDECODABLE, Violation.DUPLICATED, dead);
    for (Dead letter : dead) {
      flag(
          !applied.isEmpty() || !deserves(event, letter.kind()),
          Violation.WRONGLY_DEAD_LETTERED,
          letter);
    }
  }

  private static boolean deserves(Event event, String kind) {
    boolean forItsCall = event.charge() != Charge.NONE && kind.equals(IN_DOUBT);
    return switch (event.poison()) {
      case PERMANENT, UNTIL_REDRIVEN -> kind.equals("permanent");
      case UNTIL_FIXED -> kind.equals("permanent") || forItsCall;
      case UNDECODABLE -> kind.equals("undecodable");
      case ALWAYS_FAILS -> kind.equals("transient");
      case NONE -> forItsCall;
    };
  }

  private void checkCharge(Event event) {
    if (event.charge() == Charge.NONE) {
      return;
    }
    List<Request> received = of(requests, event.id());
    List<Row> applied = of(rows, event.id());
    List<Dead> dead = of(deadLetters, event.id());
    List<Dead> inDoubt = dead.stream().filter(letter -> letter.kind().equals(IN_DOUBT)).toList();
    boolean unanswered = event.staysInDoubt() && !received.isEmpty();
    // One release may charge, and another that lacks the fix may then make it a dead letter.
    boolean onRecord =
        event.poison() == Poison.UNTIL_FIXED
            && dead.stream().anyMatch(letter -> letter.stepOpen() || letter.receipt() != null);
    flag(received.size() > 1, Violation.REQUESTED_TWICE, received);
    flag(
        !received.isEmpty() && (unanswered || applied.isEmpty()) && inDoubt.isEmpty() && !onRecord,
        Violation.UNKNOWN_NOT_IN_DOUBT,
        event);
    boolean charged = received.stream().anyMatch(request -> request.receipt() != null);
    for (Dead letter : dead) {
      String receipt = letter.receipt();
      flag(
          receipt != null && (unanswered || !gave(event, receipt)),
          Violation.WRONGLY_SETTLED,
          letter);
      flag(letter.stepOpen() && charged && event.canBeLookedUp(), Violation.NOT_SETTLED, letter);
    }
    for (Row row : applied) {
      flag(unanswered, Violation.WRONGLY_SETTLED, row);
    }
    for (Dead letter : inDoubt) {
      // An answer that was recorded late ends the doubt.
      flag(
          letter.redrivable() && (unanswered || letter.stepOpen()),
          Violation.IN_DOUBT_NOT_REFUSED,
          letter);
    }
  }

  private boolean gave(Event event, String receipt) {
    return of(requests, event.id()).stream().anyMatch(request -> receipt.equals(request.receipt()));
  }

  private void checkLedger() {
    for (Row row : evidence.ledger()) {
      flag(!sent.containsKey(row.id()), Violation.WRONGLY_APPLIED, row);
      for (Event event : of(sent, row.id())) {
        flag(event.alwaysFailsIn(row.release()), Violation.WRONGLY_APPLIED, row);
        flag(
            event.charge() != Charge.NONE && !gave(event, row.receipt()),
            Violation.WRONGLY_APPLIED,
            row);
        flag(row.refund() != event.refund(), Violation.MISROUTED, row);
        flag(row.at() < event.deferUntil(), Violation.APPLIED_EARLY, row);
      }
    }
    Order order = new Order();
    for (Row row : firstRows) {
      flag(order.isLate(row.key(), row.id()), Violation.OUT_OF_ORDER, row);
    }
  }

  /** Nobody discards or approves while faults are injected. */
  private void checkSightings() {
    byId(evidence.sightings(), Sighting::id)
        .forEach(
            (id, seen) -> {
              boolean redriven =
                  rows.containsKey(id)
                      && of(sent, id).stream().anyMatch(event -> canBecomeSafe(event, seen));
              flag(
                  !deadLetters.containsKey(id) && !redriven,
                  Violation.DEAD_LETTER_VANISHED,
                  seen.get(0));
              flag(
                  seen.stream().anyMatch(it -> !it.reportedRisks().containsAll(it.risks())),
                  Violation.RISK_IGNORED,
                  seen);
            });
  }

  /** A late answer or a lookup ends a doubt, and {@link #checkLedger} checks the receipt. */
  private static boolean canBecomeSafe(Event event, List<Sighting> seen) {
    return event.poison() == Poison.UNTIL_REDRIVEN
        || event.poison() == Poison.UNTIL_FIXED
        || (event.charge() != Charge.NONE
            && !event.staysInDoubt()
            && seen.stream().allMatch(it -> it.kind().equals(IN_DOUBT)));
  }

  private void checkBalances() {
    Map<Integer, Long> excess = new TreeMap<>();
    evidence.balances().forEach(balance -> excess.put(balance.account(), balance.cents()));
    evidence.ledger().stream()
        .flatMap(row -> Transfer.of(row.id()).stream())
        .flatMap(transfer -> transfer.changes().stream())
        .forEach(change -> excess.merge(change.account(), -change.cents(), Long::sum));
    excess.forEach(
        (account, cents) ->
            flag(
                cents != 0,
                Violation.WRONG_BALANCE,
                "account %d is off by %d".formatted(account, cents)));
  }

  private void checkPublished() {
    List<Publication> committed = new ArrayList<>(evidence.outside());
    for (Row row : firstRows) {
      of(sent, row.id()).stream()
          .filter(Event::publishes)
          .forEach(event -> committed.add(event.publication(row.run())));
    }
    new PublishedChecker((violation, what) -> flag(true, violation, what))
        .check(committed, evidence.published());
  }

  private void flag(boolean violated, Violation violation, Object what) {
    if (violated) {
      found.computeIfAbsent(violation, unused -> new ArrayList<>()).add(what.toString());
    }
  }

  private static <T> Map<Long, List<T>> byId(List<T> items, Function<T, Long> id) {
    return items.stream().collect(Collectors.groupingBy(id));
  }

  private static <T> List<T> of(Map<Long, List<T>> items, long id) {
    return items.getOrDefault(id, List.of());
  }

  /** Follows the first appearance of each event; a repeat is judged elsewhere. */
  private static final class Order {
    private final Set<Long> seen = new HashSet<>();
    private final Map<String, Long> highest = new HashMap<>();

    boolean isLate(String key, long id) {
      return seen.add(id) && highest.merge(key, id, Math::max) > id;
    }
  }
}
