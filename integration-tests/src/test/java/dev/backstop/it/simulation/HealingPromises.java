package dev.backstop.it.simulation;

import static dev.backstop.it.simulation.Guarantees.require;

import dev.backstop.FailureKind;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Replays;
import dev.backstop.triage.Redrive;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds automatic redrives to their bounds. While no operator acts, every replay is automatic. */
final class HealingPromises {
  private static final int MOST_RETRIES = 3;

  private final Simulation world;
  private final Map<Try, Long> rehearsals = new HashMap<>();
  private final Map<Try, Long> redrives = new HashMap<>();
  private final Map<Long, Integer> failedRetries = new HashMap<>();

  private final Set<Long> underWay = new HashSet<>();
  private boolean meetsStatedLimit;

  /** A dead letter on a version. */
  private record Try(long letterId, String version) {}

  HealingPromises(Simulation world) {
    this.world = world;
  }

  /**
   * Whether something else than the bad version has made a dead letter, or three carriers of a
   * rehearsal have died in a row. Either may take a person.
   */
  boolean meetsStatedLimit() {
    return meetsStatedLimit;
  }

  /** An instance has asked for replays to carry, which is when too many deaths stop one. */
  void taken(List<Replays.Replay> replays) {
    if (world.plot == Plot.BAD_DEPLOY) {
      replays.forEach(replay -> underWay.add(replay.id()));
    }
    for (long id : List.copyOf(underWay)) {
      SharedStore.Report report = world.store.report(id);
      meetsStatedLimit |= report.state() == Redrive.State.STOPPED && !report.superseded();
      if (report.state().ended()) {
        underWay.remove(id);
      }
    }
  }

  /** A rehearsal whose version was replaced has redriven nothing, and is begun again. */
  void rehearsed(long id, String version, List<SimulatedRehearsal.Finding> findings) {
    for (SimulatedRehearsal.Finding finding :
        world.plot.heals() ? findings : List.<SimulatedRehearsal.Finding>of()) {
      Long earlier = rehearsals.put(new Try(finding.letter().id(), version), id);
      require(
          earlier == null || world.store.report(earlier).superseded(),
          "no loop: the %s version rehearses a dead letter again",
          version);
    }
  }

  void handlerStarts(SimulatedTurn turn) {
    if (!world.replays.hasOperator() && turn.message() instanceof Inbound.Redriven letter) {
      Try attempt = new Try(letter.id(), versionOf(letter));
      if (attempt.version() != null) {
        long first = redrives.computeIfAbsent(attempt, unused -> letter.redriveId());
        require(
            first == letter.redriveId(),
            "no loop: the %s version redrives %s again",
            attempt.version(),
            turn.sent);
        require(
            rehearsals.containsKey(attempt),
            "only safe ones: %s is redriven without a rehearsal",
            turn.sent);
      }
    }
  }

  void recorded(SimulatedTurn turn, Outcome outcome) {
    if (!world.replays.hasOperator()
        && outcome instanceof Outcome.Dead
        && turn.message() instanceof Inbound.Redriven letter
        && versionOf(letter) == null) {
      require(
          failedRetries.merge(letter.id(), 1, Integer::sum) <= MOST_RETRIES,
          "bounded retries: %s is retried once more",
          turn.sent);
    }
  }

  void changed(List<SharedStore.Row> before, List<SharedStore.Row> after) {
    if (world.replays.hasOperator()) {
      return;
    }
    for (SharedStore.Row was : before) {
      if (was.dead() && (was.needsFix() || !was.risks().isEmpty())) {
        require(
            after.stream().anyMatch(is -> is.dead() && is.origin().equals(was.origin())),
            "only safe ones: %s is redriven",
            was);
      }
    }
    for (SharedStore.Row is : after) {
      meetsStatedLimit |= is.dead() && is.kind() != FailureKind.PERMANENT;
      require(
          world.plot != Plot.BAD_DEPLOY || meetsStatedLimit || is.risks().isEmpty(),
          "heals in order: %s needs a person",
          is);
    }
  }

  /** Null for a retry after an outage, which any version may run. */
  private String versionOf(Inbound.Redriven letter) {
    return world.store.report(letter.redriveId()).version();
  }
}
