package dev.backstop.it.simulation;

import dev.backstop.internal.replay.ReplayRun;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.IdentityRules;
import dev.backstop.internal.rules.RehearsalOrder;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Journal;
import dev.backstop.spi.Rehearsals;
import dev.backstop.spi.Rehearsed;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * A rehearsal's run, with one transaction in each step. Like the runtime, it leaves a key's order
 * to {@link RehearsalOrder}. A handler may fail for want of an earlier dead letter's writes.
 */
final class SimulatedRehearsal implements ReplayRun {
  private final SimulatedInstance instance;
  private final Simulation world;
  private final long id;
  private final Rehearsals store;
  private final Deque<RehearsalOrder<Rehearsals.Letter>> keys = new ArrayDeque<>();

  /**
   * One dead letter's result.
   *
   * @param saw the dead letters whose writes its handler could see; null if that did not run
   */
  record Finding(Rehearsals.Letter letter, Rehearsed result, List<Long> saw) {}

  SimulatedRehearsal(SimulatedInstance instance, long id) {
    this.instance = instance;
    this.world = instance.world;
    this.id = id;
    this.store = instance.store.replays().rehearsals();
  }

  @Override
  public Optional<Duration> step() {
    if (keys.isEmpty()) {
      divide(instance.carrier.call(() -> store.next(id)));
    }
    List<Finding> findings = keys.isEmpty() ? List.of() : transaction(keys.element());
    if (!keys.isEmpty() && keys.element().next().isEmpty()) {
      keys.remove();
    } else if (!keys.isEmpty() && findings.isEmpty()) {
      return Optional.of(Duration.ZERO);
    }
    return Optional.of(Duration.ZERO)
        .filter(unused -> instance.carrier.call(() -> record(findings)));
  }

  private void divide(Rehearsals.Page page) {
    Map<UUID, List<Rehearsals.Letter>> byKey = new LinkedHashMap<>();
    page.letters()
        .forEach(
            letter ->
                byKey.computeIfAbsent(letter.keyHash(), key -> new ArrayList<>()).add(letter));
    byKey
        .values()
        .forEach(
            letters ->
                keys.add(new RehearsalOrder<>(letters, keys.isEmpty() && page.continuesKey())));
  }

  private List<Finding> transaction(RehearsalOrder<Rehearsals.Letter> order) {
    List<Finding> findings = new ArrayList<>();
    List<Long> written =
        new ArrayList<>(order.toRepeat().stream().map(Rehearsals.Letter::id).toList());
    while (order.next().isPresent()) {
      Rehearsals.Letter letter = order.next().orElseThrow();
      Admission admission = letter.message() == null ? null : admit(letter.message());
      if (!(admission instanceof Admission.Ready ready)) {
        findings.add(
            new Finding(letter, order.ended(withoutHandler(letter, admission), false), null));
        continue;
      }
      boolean meetsLock = world.plot != Plot.BAD_DEPLOY && world.injects();
      if (meetsLock && order.triesAgain()) {
        break;
      }
      Rehearsed result =
          meetsLock
              ? new Rehearsed.Inconclusive(letter.id(), "it met a lock")
              : handle(letter, ready, written);
      if (result instanceof Rehearsed.Passed) {
        order.wrote();
      }
      findings.add(new Finding(letter, order.ended(result, true), List.copyOf(written)));
      written.add(letter.id());
      if (!(result instanceof Rehearsed.Passed)) {
        break;
      } else if (world.injects()) {
        order.loseWrites(); // the transaction is in a live one's way
        break;
      }
    }
    return findings;
  }

  private Admission admit(Inbound.Redriven message) {
    Admission admission =
        world.broker.sent(message.message().origin()).decode(message, instance.newVersion);
    if (!(admission instanceof Admission.Ready ready)) {
      return admission;
    }
    List<UUID> hashes = new ArrayList<>();
    IdentityRules.addHashesToLookUp(message, ready.claim(), hashes);
    return IdentityRules.admit(
        message, ready, instance.carrier.call(() -> instance.store.lookUp(hashes, List.of())));
  }

  private static Rehearsed withoutHandler(Rehearsals.Letter letter, Admission admission) {
    if (admission == null) {
      return new Rehearsed.Inconclusive(letter.id(), letter.obstacle());
    }
    return admission instanceof Admission.Undecodable || admission instanceof Admission.Conflict
        ? new Rehearsed.Failed(letter.id(), "cause", "it cannot run")
        : new Rehearsed.Passed(letter.id());
  }

  private Rehearsed handle(Rehearsals.Letter letter, Admission.Ready ready, List<Long> written) {
    Sent sent = world.broker.sent(letter.message().message().origin());
    if (sent.flaw() == Sent.Flaw.KILLER && !instance.newVersion) {
      world.crash(instance);
      instance.carrier.pass();
    }
    if (sent.charges()
        && instance.carrier.call(() -> instance.store.journal().steps(ready.effectsHash())).stream()
            .noneMatch(Journal.Step::happened)) {
      return new Rehearsed.Inconclusive(letter.id(), "it comes to a step");
    }
    boolean lacksWrites =
        world.plot != Plot.BAD_DEPLOY
            && !written.containsAll(world.replays.rehearsing.writtenBefore(id, letter));
    return sent.hasBugIn(instance.newVersion) || lacksWrites
        ? new Rehearsed.Failed(letter.id(), "cause", "it failed")
        : new Rehearsed.Passed(letter.id());
  }

  private boolean record(List<Finding> findings) {
    List<SharedStore.Row> before = world.store.rows();
    boolean recorded = store.record(id, findings.stream().map(Finding::result).toList());
    world.storeChanged(
        () ->
            "%s has rehearsed %s: %s"
                .formatted(
                    instance,
                    findings.stream().map(SimulatedRehearsal::describe).toList(),
                    recorded));
    List<Finding> kept = recorded ? findings : List.of();
    world.replays.rehearsing.recorded(id, kept, before, world.rows());
    world.replays.healing.rehearsed(id, instance.registration.version(), kept);
    return recorded;
  }

  private static String describe(Finding finding) {
    Inbound message = finding.letter().message();
    return message == null
        ? "one that must not run"
        : message.message().origin() + " " + finding.result().getClass().getSimpleName();
  }
}
