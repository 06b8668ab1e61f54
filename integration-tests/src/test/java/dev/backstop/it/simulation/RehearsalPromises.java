package dev.backstop.it.simulation;

import static dev.backstop.it.simulation.Guarantees.require;

import dev.backstop.Origin;
import dev.backstop.spi.Rehearsals;
import dev.backstop.spi.Rehearsed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Holds each rehearsal to what its handlers saw, and to what became of the stored messages. */
final class RehearsalPromises {
  private final Map<Long, Integer> totals = new HashMap<>();
  private final Map<Long, List<SimulatedRehearsal.Finding>> recorded = new HashMap<>();

  void ordered(long id, int letters) {
    totals.put(id, letters);
  }

  /** The earlier dead letters of its key whose handlers have passed, as far as that is recorded. */
  List<Long> writtenBefore(long id, Rehearsals.Letter letter) {
    return ofKey(id, letter)
        .filter(each -> each.result() instanceof Rehearsed.Passed && each.saw() != null)
        .map(each -> each.letter().id())
        .toList();
  }

  void recorded(
      long id,
      List<SimulatedRehearsal.Finding> findings,
      List<SharedStore.Row> before,
      List<SharedStore.Row> after) {
    Set<Origin> passed = new HashSet<>();
    for (SimulatedRehearsal.Finding finding : findings) {
      Rehearsals.Letter letter = finding.letter();
      require(
          ofKey(id, letter).allMatch(each -> each.letter().id() < letter.id()),
          "rehearsed in order: a dead letter has its result twice, or after a later one");
      require(
          !(finding.result() instanceof Rehearsed.Failed)
              || finding.saw() == null
              || finding.saw().equals(writtenBefore(id, letter)),
          "sees earlier writes: a dead letter counts as failed without them");
      recorded.computeIfAbsent(id, first -> new ArrayList<>()).add(finding);
      if (finding.result() instanceof Rehearsed.Passed) {
        passed.add(letter.message().message().origin());
      }
    }
    require(before.size() == after.size(), "changes nothing else: %s has become %s", before, after);
    for (int i = 0; i < before.size(); i++) {
      SharedStore.Row was = before.get(i);
      SharedStore.Row is = after.get(i);
      require(
          is.equals(was) || (passed.contains(was.origin()) && is.equals(fixed(was))),
          "changes nothing else: %s has become %s",
          was,
          is);
    }
  }

  void finished(long id, SharedStore.Report report) {
    require(
        report.counted() == totals.get(id),
        "rehearsed in order: %s of %s have results",
        report.counted(),
        totals.get(id));
  }

  private Stream<SimulatedRehearsal.Finding> ofKey(long id, Rehearsals.Letter letter) {
    return recorded.getOrDefault(id, List.of()).stream()
        .filter(each -> each.letter().keyHash().equals(letter.keyHash()));
  }

  private static SharedStore.Row fixed(SharedStore.Row row) {
    return new SharedStore.Row(
        row.origin(),
        row.dead(),
        row.kind(),
        row.attempts(),
        row.strikes(),
        false,
        row.risks(),
        row.reprocessed());
  }
}
