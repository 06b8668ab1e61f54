package dev.backstop.it.simulation;

import dev.backstop.FailureKind;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.Batch;
import dev.backstop.internal.rules.BatchEndings;
import dev.backstop.internal.rules.Blame;
import dev.backstop.internal.rules.FailedAttempt;
import dev.backstop.internal.rules.InBatches;
import dev.backstop.internal.rules.Split;
import dev.backstop.internal.rules.Turn;
import dev.backstop.spi.CallsMade;
import dev.backstop.spi.Failure;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * One attempt of a batch, whose handler goes through its messages and then throws or fails one by
 * the toss of a coin. Like the runtime, it does what {@link BatchEndings} says.
 */
final class SimulatedBatch implements BatchEndings.Steps<SimulatedTurn> {
  private final SimulatedInstance instance;
  private final Simulation world;
  private final Batch<SimulatedTurn> batch;
  private final List<SimulatedTurn> handled = new ArrayList<>();
  private final Map<SimulatedTurn, SimulatedFailure> failures = new HashMap<>();
  private final BatchEndings<SimulatedTurn> endings;
  private final int outagesBefore;

  SimulatedBatch(SimulatedInstance instance, Batch<SimulatedTurn> batch) {
    this.instance = instance;
    this.world = instance.world;
    this.batch = batch;
    this.endings = new BatchEndings<>(batch, failures::get, this);
    this.outagesBefore = instance.outages;
    batch.keys().stream()
        .flatMap(List::stream)
        .filter(Batch.Entry.Handled.class::isInstance)
        .forEach(entry -> handled.add(entry.member()));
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
    instance.call(
        () -> {
          List<Result> results = instance.store.commitAll(List.copyOf(outcomes.values()));
          world.storeChanged(
              () ->
                  "%s commits the batch %s: %s"
                      .formatted(
                          instance,
                          outcomes.keySet().stream().map(turn -> turn.sent.origin()).toList(),
                          results));
          if (results.stream().allMatch(Result.RECORDED::equals)) {
            outcomes.forEach((turn, outcome) -> turn.recorded(outcome, handled.contains(turn)));
          }
          return results;
        },
        results -> endings.answered(outcomes, results),
        () -> thrown(new SimulatedFailure(FailureKind.TRANSIENT, true)));
  }

  private Split split(boolean explained) {
    return Split.after(
        batch.kind().split(), Math.max(1, handled.size()), new UUID(0, 0), explained);
  }

  @Override
  public Turn turn(SimulatedTurn turn) {
    return turn.turn();
  }

  @Override
  public void update(SimulatedTurn turn, Admission admission, InBatches inBatches) {
    turn.admission = admission;
    turn.inBatches = inBatches;
  }

  @Override
  public Outcome.Done succeeded(SimulatedTurn turn) {
    return SimulatedTurn.RULES.succeeded(turn.turn(), List.of(), false);
  }

  @Override
  public void followerEnded(SimulatedTurn follower, Outcome.Done outcome) {}

  @Override
  public void answered(SimulatedTurn leader, int followers, Outcome.Done outcome, Result result) {
    leader.followersCommitted(followers);
    leader.carryOut(SimulatedTurn.RULES.committed(outcome, result, leader.calls));
  }

  @Override
  public void failed(SimulatedTurn leader, Throwable failure) {
    leader.failed((SimulatedFailure) failure);
  }

  @Override
  public void waits(SimulatedTurn leader, FailedAttempt outage) {
    leader.carryOut(
        SimulatedTurn.RULES.failed(
            leader.turn(), outage.withCalls(leader.calls), instance.stopping));
  }

  @Override
  public void restart(SimulatedTurn leader) {
    leader.start(leader.behindDeadLetter);
  }
}
