package dev.backstop.benchmarks.chaos;

import dev.backstop.benchmarks.chaos.Event.Charge;
import dev.backstop.benchmarks.chaos.Event.Poison;
import dev.backstop.benchmarks.chaos.Evidence.Row;
import dev.backstop.benchmarks.chaos.Replays.Delivered;
import dev.backstop.benchmarks.chaos.Replays.KeyRow;
import dev.backstop.benchmarks.chaos.Replays.Reprocessed;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Compares what each reprocess applied with its order. Orders do not overlap, so a row belongs to
 * the last that had started when it was written.
 */
final class ReprocessChecker {
  private final Evidence evidence;
  private final Checker.Findings findings;
  private final Map<Long, Row> rowsByRun = new HashMap<>();
  private final Map<Long, Row> firstRows = new HashMap<>();
  private final Map<Long, Delivered> originals = new HashMap<>();
  private final Map<Long, Delivered> lastCopies = new HashMap<>();

  ReprocessChecker(Evidence evidence, Checker.Findings findings) {
    this.evidence = evidence;
    this.findings = findings;
    evidence.ledger().forEach(row -> rowsByRun.put(row.run(), row));
    evidence.rows(Mode.FIRST).forEach(row -> firstRows.put(row.id(), row));
    for (Delivered record : evidence.replays().delivered()) {
      originals.putIfAbsent(record.id(), record);
      lastCopies.put(record.id(), record);
    }
  }

  void check() {
    List<Row> rows = evidence.rows(Mode.REPROCESSED);
    List<Reprocessed> all = evidence.replays().reprocesses();
    for (Row row : rows) {
      findings.flag(
          all.isEmpty() || row.at() < all.get(0).startedAt(), Violation.WRONGLY_REPROCESSED, row);
    }
    for (int i = 0; i < all.size(); i++) {
      long from = all.get(i).startedAt();
      long to = i + 1 < all.size() ? all.get(i + 1).startedAt() : Long.MAX_VALUE;
      check(all.get(i), rows.stream().filter(row -> row.at() >= from && row.at() < to).toList());
    }
  }

  private void check(Reprocessed reprocess, List<Row> rows) {
    Set<Long> applied = new HashSet<>();
    Map<String, Long> highest = new HashMap<>();
    for (Row row : rows) {
      flag(!isOrdered(reprocess.order(), row), Violation.WRONGLY_REPROCESSED, reprocess, row);
      flag(!applied.add(row.id()), Violation.REPROCESSED_TWICE, reprocess, row);
      flag(
          highest.merge(row.key(), row.id(), Math::max) > row.id(),
          Violation.REPROCESSED_OUT_OF_ORDER,
          reprocess,
          row);
    }
    Set<Long> failed = failedIn(reprocess);
    for (Event event : evidence.sent()) {
      boolean mayFail = event.poison() == Poison.UNTIL_FIXED;
      boolean leftOut =
          failed.contains(event.id())
              ? !mayFail
              : reprocess.finished() && !applied.contains(event.id()) && isDue(reprocess, event);
      flag(leftOut, Violation.NOT_REPROCESSED, reprocess, event);
    }
    if (reprocess.finished()) {
      Set<Long> runs = rows.stream().map(Row::run).collect(Collectors.toSet());
      evidence.replays().keyRows().forEach(key -> checkEnd(reprocess, key, runs, failed));
    }
  }

  /** A record that was on its way when the range was found is in it, whatever its timestamp. */
  private boolean isOrdered(Replays.Order order, Row row) {
    Row first = firstRows.get(row.id());
    Delivered copy = lastCopies.get(row.id());
    return first != null
        && copy != null
        && first.at() <= row.at()
        && order.hasKey(row.key())
        && (copy.at() >= order.since() || first.at() >= order.since());
  }

  /**
   * Whether a reprocess that finished must have applied it: it was done when the order was given,
   * or the reprocess has read it and it cannot have been a dead letter then.
   */
  private boolean isDue(Reprocessed reprocess, Event event) {
    Replays.Order order = reprocess.order();
    Delivered original = originals.get(event.id());
    if (original == null || original.at() < order.since() || !order.hasKey(event.key())) {
      return false;
    }
    boolean hasTopic = order.release().topics().contains(event.topic());
    boolean neverDead = event.poison() == Poison.NONE && event.charge() == Charge.NONE;
    return (hasTopic && order.done().contains(event.id()))
        || (neverDead && original.position().isBeforeAny(reprocess.ends()));
  }

  /** The reprocess's last write to the key must be of the newest event that had written to it. */
  private void checkEnd(Reprocessed reprocess, KeyRow key, Set<Long> itsRuns, Set<Long> failed) {
    long newest = -1;
    String leftOnOld = null;
    for (Row row : key.runs().stream().map(rowsByRun::get).filter(Objects::nonNull).toList()) {
      if (!failed.contains(row.id())) {
        newest = Math.max(newest, row.id());
      }
      if (itsRuns.contains(row.run())) {
        leftOnOld =
            row.id() < newest ? "event %d was overwritten by %s".formatted(newest, row) : null;
      }
    }
    if (leftOnOld != null) {
      flag(true, Violation.KEY_LEFT_ON_OLD, reprocess, leftOnOld);
    }
  }

  private Set<Long> failedIn(Reprocessed reprocess) {
    return evidence.replays().delivered().stream()
        .filter(record -> reprocess.failed().contains(record.position()))
        .map(Delivered::id)
        .collect(Collectors.toSet());
  }

  private void flag(boolean violated, Violation violation, Reprocessed reprocess, Object what) {
    if (violated) {
      findings.flag(true, violation, "in reprocess %d: %s".formatted(reprocess.id(), what));
    }
  }
}
