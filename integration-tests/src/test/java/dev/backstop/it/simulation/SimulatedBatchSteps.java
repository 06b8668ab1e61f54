package dev.backstop.it.simulation;

import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.BatchEndings;
import dev.backstop.internal.rules.FailedAttempt;
import dev.backstop.internal.rules.InBatches;
import dev.backstop.internal.rules.Turn;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import java.util.List;
import java.util.Map;

/** Carries out what {@link BatchEndings} decides. */
record SimulatedBatchSteps(SimulatedInstance instance)
    implements BatchEndings.Steps<SimulatedTurn> {
  /** Commits a batch's outcomes, or runs {@code ifLost} when the store gives no answer. */
  void commit(
      BatchEndings<SimulatedTurn> endings,
      Map<SimulatedTurn, Outcome.Done> outcomes,
      Runnable ifLost) {
    List<SimulatedTurn> handled = endings.batch().handled();
    instance.call(
        () -> {
          List<Result> results = instance.store.commitAll(List.copyOf(outcomes.values()));
          instance.world.storeChanged(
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
        ifLost);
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
