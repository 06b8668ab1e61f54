package dev.backstop.benchmarks.chaos;

import dev.backstop.benchmarks.chaos.Replays.AutomaticTries;
import dev.backstop.benchmarks.chaos.Replays.Delivered;
import dev.backstop.benchmarks.chaos.Replays.Pass;
import dev.backstop.benchmarks.chaos.Replays.Reconciled;
import dev.backstop.triage.Standing;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks the rehearsals, the automatic replays and the reconciliations. */
record ReplayChecker(Evidence evidence, Checker.Findings findings) {
  private static final int REDRIVES_AFTER_OUTAGES = 3;
  // Nobody discards, and nothing expires, is ignored or passes the retention.
  private static final Set<Standing> POSSIBLE =
      Set.of(
          Standing.DONE,
          Standing.PARKED,
          Standing.DEAD,
          Standing.PENDING,
          Standing.MISSING,
          Standing.UNVERIFIABLE);

  void check() {
    checkEffects();
    checkPasses();
    for (AutomaticTries tries : evidence.replays().automatic()) {
      int allowed = tries.version() == null ? REDRIVES_AFTER_OUTAGES : 1;
      findings.flag(tries.ids().size() > allowed, Violation.AUTOMATIC_LOOP, tries);
    }
    evidence.replays().reconciliations().forEach(this::checkCounts);
  }

  /** A reprocess may commit, but is as little allowed to publish or to call. */
  private void checkEffects() {
    for (Evidence.Row row : evidence.ledger()) {
      findings.flag(row.mode() == Mode.REHEARSED, Violation.REHEARSAL_COMMITTED, row);
    }
    for (Evidence.Published copy : evidence.published()) {
      if (!copy.message().isOutside()) {
        Mode mode = Mode.ofRun(copy.message().run());
        findings.flag(mode == Mode.REHEARSED, Violation.REHEARSAL_PUBLISHED, copy);
        findings.flag(mode == Mode.REPROCESSED, Violation.REPROCESS_PUBLISHED, copy);
      }
    }
    for (Evidence.Request request : evidence.requests()) {
      findings.flag(request.mode() == Mode.REHEARSED, Violation.REHEARSAL_CALLED, request);
      findings.flag(request.mode() == Mode.REPROCESSED, Violation.REPROCESS_CALLED, request);
    }
  }

  private void checkPasses() {
    Map<Long, Event> sent = new HashMap<>();
    evidence.sent().forEach(event -> sent.put(event.id(), event));
    for (Pass pass : evidence.replays().passes()) {
      Event event = sent.get(pass.id());
      findings.flag(
          event == null || event.alwaysFailsIn(pass.release()), Violation.WRONGLY_PASSED, pass);
    }
  }

  private void checkCounts(Reconciled reconciled) {
    Map<Standing, Long> counts = reconciled.counts();
    findings.flag(counts.containsKey(Standing.MISSING), Violation.RECONCILED_MISSING, reconciled);
    if (reconciled.isLast()) {
      Map<Standing, Long> own = ownCounts();
      findings.flag(
          !reconciled.finished() || !counts.equals(own),
          Violation.RECONCILED_WRONGLY,
          "expected %s: %s".formatted(own, reconciled));
      return;
    }
    long counted = counts.values().stream().mapToLong(count -> count).sum();
    List<Delivered> range =
        evidence.replays().delivered().stream()
            .filter(
                record ->
                    record.at() >= reconciled.since()
                        && record.position().isBeforeAny(reconciled.ends()))
            .toList();
    long held = range.size();
    // Until one of these is stored, another release may have decoded and applied it.
    Set<Long> undecodable = new HashSet<>();
    evidence.sent().stream()
        .filter(event -> event.poison() == Event.Poison.UNDECODABLE)
        .forEach(event -> undecodable.add(event.id()));
    long unverifiable = range.stream().filter(record -> undecodable.contains(record.id())).count();
    findings.flag(
        !POSSIBLE.containsAll(counts.keySet())
            || counts.getOrDefault(Standing.UNVERIFIABLE, 0L) > unverifiable
            || counted > held
            || (reconciled.finished() && counted < held),
        Violation.RECONCILED_WRONGLY,
        "its range has %d records: %s".formatted(held, reconciled));
  }

  /** A copy stands as its original does. */
  private Map<Standing, Long> ownCounts() {
    Map<Long, Standing> standings = new HashMap<>();
    evidence.deadLetters().forEach(dead -> standings.put(dead.id(), Standing.DEAD));
    evidence.rows(Mode.FIRST).forEach(row -> standings.put(row.id(), Standing.DONE));
    Map<Standing, Long> counts = new EnumMap<>(Standing.class);
    for (Delivered record : evidence.replays().delivered()) {
      counts.merge(standings.getOrDefault(record.id(), Standing.MISSING), 1L, Long::sum);
    }
    return counts;
  }
}
