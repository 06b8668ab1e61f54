package dev.backstop.it.simulation;

import dev.backstop.internal.rules.Batch;
import dev.backstop.internal.rules.BatchEndings;
import java.util.List;

/**
 * One shared transaction. Its handlers run in turn until one fails or is to make a call, or the
 * toss of a coin ends it early.
 */
final class SimulatedSharedAttempt {
  private final SimulatedInstance instance;
  private final Simulation world;
  private final List<SimulatedTurn> handled;
  private final SimulatedBatchSteps steps;
  private final BatchEndings<SimulatedTurn> endings;

  SimulatedSharedAttempt(SimulatedInstance instance, Batch<SimulatedTurn> batch) {
    this.instance = instance;
    this.world = instance.world;
    this.handled = batch.handled();
    this.steps = new SimulatedBatchSteps(instance);
    this.endings = new BatchEndings<>(batch, turn -> null, steps);
  }

  void start() {
    instance.handlersRunning++;
    handle(0);
  }

  private void handle(int position) {
    if (position == handled.size()
        || (position > 0 && (handled.get(position).abandoned() || world.random.nextInt(8) == 0))) {
      instance.handlersRunning--;
      endings.keepFirst(position);
      steps.commit(endings, endings.outcomes(), endings::isolateLast);
      return;
    }
    SimulatedTurn turn = handled.get(position);
    if (turn.sent.charges()) {
      rollBack(position + 1);
      return;
    }
    turn.outagesBefore = instance.outages;
    world.guarantees.handlerStarts(turn);
    world.replays.handlerStarts(turn);
    new SimulatedHandler(
            turn,
            failure -> {
              if (failure == null) {
                handle(position + 1);
              } else {
                rollBack(position + 1);
              }
            })
        .start();
  }

  private void rollBack(int started) {
    instance.handlersRunning--;
    endings.keepFirst(started);
    endings.isolateLast();
  }
}
