package dev.backstop.it.simulation;

import dev.backstop.FailureKind;
import dev.backstop.internal.rules.Admission;
import dev.backstop.spi.CallsMade;
import dev.backstop.spi.Journal;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/** A handler that may charge a card at most once, and then fails as its message's flaw says. */
final class SimulatedHandler {
  static final String STEP = "charge";

  static final int DEADLINE_MINUTES = 2;
  static final int DEFERRAL_MINUTES = 3;

  private final SimulatedTurn turn;
  private final Admission.Ready identity;
  private final SimulatedInstance instance;
  private final Simulation world;
  private final Journal journal;
  private final Consumer<SimulatedFailure> then;

  /** {@code then} hears of its failure, or of null. */
  SimulatedHandler(SimulatedTurn turn, Consumer<SimulatedFailure> then) {
    this.then = then;
    this.turn = turn;
    this.identity = (Admission.Ready) turn.admission;
    this.instance = turn.instance;
    this.world = turn.world;
    this.journal = instance.store.journal();
  }

  void start() {
    turn.handlerSucceeded = false;
    noteCalls(Set.of(), false);
    if (turn.sent.flaw() == Sent.Flaw.KILLER && !instance.newVersion) {
      instance.later(
          () -> {
            world.guarantees.kills(turn);
            world.crash(instance);
          });
    } else if (!turn.sent.charges() || (hasBug() && world.random.nextBoolean())) {
      instance.later(this::finish);
    } else if (turn.isReprocessed()) {
      instance.call(() -> journal.steps(identity.effectsHash()), this::recall, this::waitOutOutage);
    } else if (identity.mustReserve()) {
      instance.call(
          () -> journal.reserve(identity.claimToWin(), turn.message().originHash()),
          reserved -> {
            if (reserved) {
              intend();
            } else {
              fail(FailureKind.CONFLICT, false);
            }
          },
          this::waitOutOutage);
    } else {
      intend();
    }
  }

  /** A reprocessed message may use a step's record, and never take one. */
  private void recall(List<Journal.Step> steps) {
    if (steps.stream().anyMatch(Journal.Step::happened)) {
      finish();
    } else {
      fail(FailureKind.PERMANENT, false);
    }
  }

  /** Asks the bank about a step in doubt, if this version can. */
  private void lookUp(Journal.Intent open, boolean dependencyAway) {
    if (world.replays.healer.finds(instance, open)) {
      instance.call(
          () -> {
            world.storeChanged(() -> instance + " has found the charge of " + turn.sent);
            return journal.record(open, null);
          },
          recorded -> {
            if (recorded) {
              charged();
            } else {
              fail(FailureKind.IN_DOUBT, dependencyAway);
            }
          },
          this::waitOutOutage);
    } else {
      fail(FailureKind.IN_DOUBT, dependencyAway);
    }
  }

  private void intend() {

    noteCalls(Set.of(), true);
    Journal.Intent intent =
        new Journal.Intent(identity.effectsHash(), STEP, new UUID(1, world.random.nextLong()));
    long began = world.now;
    instance.call(
        () -> {
          Journal.Step step =
              journal.intend(
                  intent, turn.message().originHash(), Duration.ofMinutes(DEADLINE_MINUTES));
          world.noteIntent(turn.sent);
          world.storeChanged(() -> instance + " intends to charge " + turn.sent);
          return step;
        },
        step -> {
          if (step.nonce().equals(intent.nonce())) {
            charge(intent, began);
          } else if (step.happened()) {
            charged();
          } else if (step.untilDeadline().compareTo(Duration.ZERO) > 0) {
            waitOutOutage();
          } else {
            lookUp(new Journal.Intent(intent.inboxHash(), STEP, step.nonce()), false);
          }
        },
        () -> settle(() -> journal.clear(intent), this::waitOutOutage));
  }

  private void charge(Journal.Intent intent, long began) {
    if (world.now - began >= DEADLINE_MINUTES) {
      settle(() -> journal.clear(intent), this::waitOutOutage);
      return;
    }
    boolean answered = !world.injects();
    if (answered || world.random.nextBoolean()) {
      world.guarantees.charged(turn);
      world.replays.healer.bankHasCharged(intent);
    }
    if (answered) {
      settle(() -> journal.record(intent, null), this::charged);
    } else {
      settle(() -> journal.abandon(intent), () -> lookUp(intent, true));
    }
  }

  private void settle(Runnable change, Runnable next) {
    instance.insist(
        () -> {
          change.run();
          world.storeChanged(() -> instance + " settles the charge of " + turn.sent);
          return true;
        },
        done -> next.run());
  }

  private void charged() {
    noteCalls(Set.of(STEP), true);
    finish();
  }

  private void finish() {
    if (hasBug()) {
      fail(FailureKind.PERMANENT, false);
    } else if (turn.sent.flaw() == Sent.Flaw.FLAKY
        && (keepsFailing() || (!world.calm && world.random.nextInt(4) > 0))) {
      fail(FailureKind.TRANSIENT, false);
    } else if (turn.sent.flaw() == Sent.Flaw.EARLY
        && world.now < turn.sent.minute() + DEFERRAL_MINUTES) {
      fail(null, false);
    } else if (world.dependencyDown) {
      waitOutOutage();
    } else if (world.storeDown && turn.sent.flaw() != Sent.Flaw.KILLER) {
      // Its own query fails with an error that says nothing of an outage. The commit finds out.
      instance.outages++;
      fail(FailureKind.UNEXPECTED, false);
    } else {
      turn.handlerSucceeded = true;
      then.accept(null);
    }
  }

  /** So that automatic retries reach their bound. */
  private boolean keepsFailing() {
    return world.plot == Plot.HEALING
        && !world.replays.hasOperator()
        && turn.sent.offset() % 2 == 0;
  }

  private boolean hasBug() {
    return turn.sent.hasBugIn(instance.newVersion);
  }

  private void fail(FailureKind kind, boolean dependencyAway) {
    then.accept(new SimulatedFailure(kind, dependencyAway));
  }

  private void waitOutOutage() {
    fail(FailureKind.TRANSIENT, true);
  }

  private void noteCalls(Set<String> succeeded, boolean any) {
    turn.calls = turn.calls.and(new CallsMade(identity.effectsHash(), succeeded, any));
  }
}
