package dev.backstop.it.simulation;

import static dev.backstop.it.simulation.Guarantees.require;

import dev.backstop.internal.replay.Standings;
import dev.backstop.internal.rules.Admission;
import dev.backstop.triage.Standing;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Knows which commits were really lost, and holds each reconciliation to that. */
final class ReconciliationPromises {
  private final Simulation world;
  private final Set<Sent> lost = new HashSet<>();
  private final Map<Long, RangeOrder> orders = new HashMap<>();

  ReconciliationPromises(Simulation world) {
    this.world = world;
  }

  void lost(Sent sent) {
    lost.add(sent);
  }

  void ordered(long id, RangeOrder order) {
    orders.put(id, order);
  }

  boolean needsRepair() {
    return lost.stream().anyMatch(this::isGone);
  }

  /** The same standings, if they are true. The world moves on while they are being found. */
  Standings checking(Standings standings, SimulatedInstance carrier) {
    return (records, checkpoint) -> {
      List<Sent> all = records.stream().map(record -> world.broker.sent(record.origin())).toList();
      List<Sent> appliedBefore = all.stream().filter(world.guarantees::wasApplied).toList();
      List<Standing> found = standings.of(records, checkpoint);
      for (int i = 0; i < all.size(); i++) {
        Sent sent = all.get(i);
        Standing standing = found.get(i);
        boolean decodes =
            !(sent.decode(sent.live(), carrier.newVersion) instanceof Admission.Undecodable);
        if (standing == Standing.MISSING) {
          require(
              lost.contains(sent) && !appliedBefore.contains(sent),
              "only the lost are missing: %s is not lost",
              sent);
        } else if (lost.contains(sent) && isGone(sent) && sent.offset() < checkpoint) {
          require(
              !decodes && standing == Standing.UNVERIFIABLE,
              "the lost are missing: %s stands as %s",
              sent,
              standing);
        }
        // The stated limit: under another conflictDigest, any accepted conflict looks done.
        require(
            standing != Standing.DONE
                || world.guarantees.wasApplied(sent)
                || world.guarantees.isAcceptedConflict(sent)
                || (!decodes && world.guarantees.wasDiscarded(sent)),
            "done is done: %s was never applied",
            sent);
      }
      return found;
    };
  }

  void finished(long id, SharedStore.Report report) {
    long records = world.broker.all().stream().filter(orders.get(id)::covers).count();
    require(
        report.counted() == records,
        "the counts add up: %s are counted of %s records",
        report.counted(),
        records);
  }

  /** Whether neither it nor a copy has finished or is stored. */
  private boolean isGone(Sent sent) {
    return !world.guarantees.isOver(sent)
        && world.rows().stream()
            .noneMatch(row -> world.broker.sent(row.origin()).payload().equals(sent.payload()));
  }
}
