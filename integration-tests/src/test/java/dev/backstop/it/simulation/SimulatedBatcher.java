package dev.backstop.it.simulation;

import dev.backstop.internal.rules.Batch;
import dev.backstop.internal.rules.BatchKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Gathers an instance's leaders. An event forms a batch from whoever waits by then. */
final class SimulatedBatcher {
  private static final int MAX_SIZE = 6;

  private final SimulatedInstance instance;
  private final boolean shares;
  private final List<SimulatedTurn> waiting = new ArrayList<>();

  /** {@code shares} says that its batches are shared transactions. */
  SimulatedBatcher(SimulatedInstance instance, boolean shares) {
    this.shares = shares;
    this.instance = instance;
  }

  /** False if the turn needs an attempt of its own. */
  boolean takes(SimulatedTurn turn) {
    if (BatchKind.of(turn.turn(), turn.needsReplayRule())
        .filter(kind -> !shares || !kind.retried())
        .isEmpty()) {
      return false;
    }
    waiting.add(turn);
    instance.later(this::form);
    return true;
  }

  private void form() {
    if (instance.alone != null) {
      instance.later(this::form);
    } else if (!waiting.isEmpty() && waiting.get(0).abandoned()) {
      waiting.remove(0).abandon();
    } else if (!waiting.isEmpty()) {
      Batch<SimulatedTurn> batch = choose();
      batch.keys().forEach(ofKey -> waiting.remove(ofKey.get(0).member()));
      if (batch.entries() == 1) {
        batch.keys().iterator().next().get(0).member().runBesideOthers();
      } else if (shares) {
        new SimulatedSharedAttempt(instance, batch).start();
      } else {
        new SimulatedBatch(instance, batch).start();
      }
    }
  }

  private Batch<SimulatedTurn> choose() {
    Batch<SimulatedTurn> batch =
        new Batch<>(BatchKind.of(waiting.get(0).turn(), false).orElseThrow(), MAX_SIZE, false);
    Predicate<SimulatedTurn> take =
        turn ->
            !turn.abandoned()
                && !turn.needsReplayRule()
                && batch.offer(turn, turn.turn(), turn.firstStep());
    for (SimulatedTurn leader : waiting) {
      if (!batch.hasKeyOf(leader.turn()) && take.test(leader)) {
        leader.offerFollowers(
            follower -> {
              follower.behindDeadLetter = leader.behindDeadLetter;
              return take.test(follower);
            });
      }
    }
    return batch;
  }
}
