package dev.backstop.it.simulation;

import static dev.backstop.it.simulation.Guarantees.require;

import dev.backstop.internal.rules.Admission;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Outcome;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Knows what was really applied, and when, and holds each reprocess to that. */
final class ReprocessPromises {
  private final SimulatedBroker broker;
  private final Map<String, Application> firstByPayload = new LinkedHashMap<>();
  private final Map<String, Order> lastOrderByKey = new HashMap<>();
  private final Map<Long, Order> orders = new LinkedHashMap<>();

  private record Application(Sent sent, UUID effectsHash) {}

  private static final class Order {
    final RangeOrder given;
    final List<Sent> due;
    final Set<String> applied = new HashSet<>();
    final Set<Sent> failed = new HashSet<>();
    final Map<String, Sent> lastByKey = new LinkedHashMap<>();
    boolean awaitsCheck;
    boolean metOldVersion;

    Order(RangeOrder given, List<Sent> due) {
      this.given = given;
      this.due = due;
    }
  }

  ReprocessPromises(SimulatedBroker broker) {
    this.broker = broker;
  }

  void ordered(long id, RangeOrder order) {
    orders.put(
        id,
        new Order(
            order,
            firstByPayload.values().stream()
                .map(Application::sent)
                .filter(sent -> order.covers(sent) && order.covers(broker.original(sent)))
                .toList()));
  }

  void handlerStarts(SimulatedTurn turn) {
    if (turn.message() instanceof Inbound.Reprocessed message) {
      Application first = firstByPayload.get(turn.sent.payload());
      require(
          first != null, "only what is done: %s is reprocessed, and was never applied", turn.sent);
      require(
          first.effectsHash().equals(effectsHash(turn)),
          "same keys: %s makes its calls under other keys than at first",
          turn.sent);
      require(
          message.publishes() == orders.get(message.reprocessId()).given.publishes(),
          "publishes as ordered: %s does not",
          turn.sent);
    }
  }

  void recorded(SimulatedTurn turn, Outcome outcome, boolean withHandlersWrites) {
    Sent sent = turn.sent;
    if (turn.message() instanceof Inbound.Reprocessed message) {
      carriedBy(message.reprocessId(), turn.instance);
    }
    if (outcome instanceof Outcome.Dropped dropped) {
      orders.get(dropped.message().reprocessId()).failed.add(sent);
    } else if (outcome instanceof Outcome.PassedOver passed && meetsStatedLimit(turn, passed)) {
      orders.get(passed.message().reprocessId()).failed.add(sent);
    } else if (withHandlersWrites && turn.message() instanceof Inbound.Reprocessed message) {
      Order order = orders.get(message.reprocessId());
      Sent before = order.lastByKey.put(sent.key(), sent);
      require(
          order.applied.add(sent.payload()),
          "once more: %s is applied twice by one reprocess",
          sent);
      require(
          before == null || before.offset() < sent.offset(),
          "in key order: %s is reprocessed after %s",
          sent,
          before);
      lastOrderByKey.put(sent.key(), order);
    } else if (withHandlersWrites) {
      firstByPayload.put(sent.payload(), new Application(sent, effectsHash(turn)));
      lastOrderByKey.remove(sent.key());
    }
  }

  void carriedBy(long id, SimulatedInstance carrier) {
    orders.get(id).metOldVersion |= !carrier.newVersion;
  }

  void finished(long id) {
    orders.get(id).awaitsCheck = true;
  }

  /** Checks the reprocesses that have finished, once those that they let go have run as well. */
  void checkKeys(List<SharedStore.Row> rows) {
    for (Order order : orders.values()) {
      if (order.awaitsCheck && rows.stream().noneMatch(SharedStore.Row::reprocessed)) {
        order.awaitsCheck = false;
        check(order);
      }
    }
  }

  /**
   * The record was applied, and then stored by a version that could not decode it. That counts for
   * more if a person has discarded it, or if the reprocess cannot decode it either.
   */
  private boolean meetsStatedLimit(SimulatedTurn turn, Outcome.PassedOver passed) {
    return turn.sent.flaw() == Sent.Flaw.NEW_FORMAT
        && firstByPayload.containsKey(turn.sent.payload())
        && (!turn.instance.newVersion || passed.because().equals("stands-discarded"));
  }

  private void check(Order order) {
    for (Sent sent : order.due) {
      require(
          order.applied.contains(sent.payload())
              || order.failed.stream().anyMatch(each -> each.payload().equals(sent.payload())),
          "once more: %s was done, and is passed over",
          sent);
    }
    for (Sent last : order.lastByKey.values()) {
      if (order.failed.stream().noneMatch(each -> each.key().equals(last.key()))
          && order.equals(lastOrderByKey.get(last.key()))
          && !isUnseenCopy(order, last)) {
        checkIsNewest(last);
      }
    }
  }

  /**
   * The original was left out by a version that could not decode it, and so not know its copies.
   */
  private boolean isUnseenCopy(Order order, Sent last) {
    return order.metOldVersion
        && last.flaw() == Sent.Flaw.NEW_FORMAT
        && !last.equals(broker.original(last));
  }

  /** A message is newer if its first record lies after the one that was first applied of this. */
  private void checkIsNewest(Sent last) {
    long place = firstByPayload.get(last.payload()).sent().offset();
    for (Application other : firstByPayload.values()) {
      require(
          !other.sent().key().equals(last.key()) || broker.original(other.sent()).offset() <= place,
          "ends on the newest: %s is the last of its key, though %s was applied",
          last,
          other.sent());
    }
  }

  private static UUID effectsHash(SimulatedTurn turn) {
    return ((Admission.Ready) turn.admission).effectsHash();
  }
}
