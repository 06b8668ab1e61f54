package dev.backstop.it.simulation;

import dev.backstop.FailureKind;
import dev.backstop.Origin;
import dev.backstop.triage.Risk;
import java.util.ArrayList;
import java.util.List;

/** A person on call, who clears what keeps dead letters from being redriven, and redrives them. */
record SimulatedOperator(Simulation world) {
  /** Deals with some dead letters, or in calm times with all of them. */
  void act(SimulatedInstance through) {
    List<Origin> chosen = new ArrayList<>();
    for (SharedStore.Row row : world.store.rows()) {
      if (row.dead() && (world.calm || world.random.nextBoolean())) {
        Sent sent = world.broker.sent(row.origin());
        if (!world.calm && world.random.nextInt(12) == 0) {
          world.store.discard(row.origin());
          world.guarantees.discarded(sent);
        } else if (world.calm || row.kind() != FailureKind.CRASH) {
          clear(row, sent);
          chosen.add(row.origin());
        }
      }
    }
    if (!chosen.isEmpty()) {
      world.store.redrive(chosen, through.store);
      through.drain();
    }
    world.storeChanged(() -> "the operator redrives " + chosen);
  }

  private void clear(SharedStore.Row row, Sent sent) {
    if (row.needsFix()) {
      world.store.markFixed(row.origin());
    }
    for (Risk risk : row.risks()) {
      if (risk == Risk.IN_DOUBT) {
        resolve(row, sent);
      } else if (world.calm || world.random.nextInt(3) == 0) {
        world.store.approve(row.origin(), risk);
        world.guarantees.approved(sent, risk);
      }
    }
  }

  /**
   * Asks the bank, once no call can be under way. A copy's step may have been resolved just now.
   */
  private void resolve(SharedStore.Row row, Sent sent) {
    boolean stillInDoubt =
        world.store.rows().stream()
            .anyMatch(
                now -> now.origin().equals(row.origin()) && now.risks().contains(Risk.IN_DOUBT));
    if (stillInDoubt && world.noCallIsUnderWay(sent)) {
      world.store.resolve(row.origin(), SimulatedHandler.STEP, world.guarantees.wasCharged(sent));
    }
  }
}
