package dev.backstop.it.simulation;

import dev.backstop.FailureKind;
import dev.backstop.internal.rules.Batch;
import dev.backstop.internal.rules.BatchEndings;
import dev.backstop.internal.rules.Blame;
import dev.backstop.internal.rules.FailedAttempt;
import dev.backstop.internal.rules.Split;
import dev.backstop.spi.CallsMade;
import dev.backstop.spi.Failure;
import dev.backstop.spi.Outcome;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * One attempt of a batch, whose handler goes through its messages and then throws or fails one by
 * the toss of a coin. Like the runtime, it does what {@link BatchEndings} says.
 */
final class SimulatedBatch {
  private final SimulatedInstance instance;
  private final Simulation world;
  private final Batch<SimulatedTurn> batch;
  private final List<SimulatedTurn> handled;
  private final SimulatedBatchSteps steps;
  private final Map<SimulatedTurn, SimulatedFailure> failures = new HashMap<>();
  private final BatchEndings<SimulatedTurn> endings;
  private final int outagesBefore;

  SimulatedBatch(SimulatedInstance instance, Batch<SimulatedTurn> batch) {
    this.instance = instance;
    this.world = instance.world;
    this.batch = batch;
    this.steps = new SimulatedBatchSteps(instance);
    this.endings = new BatchEndings<>(batch, failures::get, steps);
    this.outagesBefore = instance.outages;
    this.handled = batch.handled();
  }

  void start() {
    instance.handlersRunning++;
    handled.forEach(turn -> turn.outagesBefore = outagesBefore);
    handle(0);
  }

  private void handle(int position) {
    if (position == handled.size()) {
      instance.handlersRunning--;
      commit();
      return;
    }
    SimulatedTurn turn = handled.get(position);
    if (turn.sent.charges()) {
      instance.handlersRunning--;
      failures.clear();
      endings.isolate(turn, split(true));
      return;
    }
    world.guarantees.handlerStarts(turn);
    world.replays.handlerStarts(turn);
    new SimulatedHandler(
            turn,
            failure -> {
              if (failure != null && failure.kind != null && world.random.nextBoolean()) {
                instance.handlersRunning--;
                thrown(failure);
                return;
              } else if (failure != null) {
                failures.put(turn, failure);
              }
              handle(position + 1);
            })
        .start();
  }

  private void thrown(SimulatedFailure failure) {
    Blame blame =
        Blame.showsOutage(failure.kind, failure.dependencyAway)
            ? Blame.OUTAGE
            : Blame.of(failure.kind, false);
    if (blame.sparesBatch(instance.outages > outagesBefore, false)) {
      Failure outage = new Failure(FailureKind.TRANSIENT, "cause", "it failed", "", "");
      endings.waitOut(
          new FailedAttempt(outage, Blame.OUTAGE, Duration.ofMinutes(1), CallsMade.NONE));
    } else {
      endings.runAgain(split(false));
    }
  }

  private void commit() {
    Map<SimulatedTurn, Outcome.Done> outcomes = endings.outcomes();
    boolean writesCanBeToldApart = failures.isEmpty() || world.random.nextBoolean();
    if (outcomes.isEmpty() || !writesCanBeToldApart) {
      endings.runAgain(split(true));
      return;
    }
    steps.commit(
        endings, outcomes, () -> thrown(new SimulatedFailure(FailureKind.TRANSIENT, true)));
  }

  private Split split(boolean explained) {
    return Split.after(
        batch.kind().split(), Math.max(1, handled.size()), new UUID(0, 0), explained);
  }
}
