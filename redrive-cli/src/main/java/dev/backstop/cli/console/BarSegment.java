package dev.backstop.cli.console;

import dev.backstop.cli.text.ReplayWords;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Verdict;
import dev.backstop.triage.VerdictCounts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One coloured part of a horizontal bar that is 100 wide. */
record BarSegment(String label, long count, double x, double width) {
  /** So that one unsafe dead letter among a million can be seen. */
  private static final double MIN_WIDTH = 1.5;

  static List<BarSegment> of(VerdictCounts verdicts) {
    Map<String, Long> counts = new LinkedHashMap<>();
    Stream.of(Verdict.values())
        .forEach(verdict -> counts.put(verdict.label(), verdicts.of(verdict)));
    return of(counts);
  }

  static List<BarSegment> of(Redrive redrive) {
    Map<String, Long> counts = new LinkedHashMap<>();
    ReplayWords.Counts names = ReplayWords.counts(redrive.kind());
    counts.put(names.processed().replace(' ', '-'), redrive.processed());
    counts.put(names.failed().replace(' ', '-'), redrive.failed());
    counts.put(names.skipped(), redrive.skipped());
    if (redrive.kind() == Redrive.Kind.REDRIVE || redrive.inFlight() > 0) {
      counts.put("in-flight", redrive.inFlight());
    }
    counts.put("pending", Math.max(0, redrive.pending()));
    return of(counts);
  }

  private static List<BarSegment> of(Map<String, Long> counts) {
    long total = counts.values().stream().mapToLong(Long::longValue).sum();
    double room = 100 - MIN_WIDTH * counts.values().stream().filter(count -> count > 0).count();
    List<BarSegment> shares = new ArrayList<>();
    double x = 0;
    for (Map.Entry<String, Long> part : counts.entrySet()) {
      double width = part.getValue() > 0 ? MIN_WIDTH + room * part.getValue() / total : 0;
      shares.add(new BarSegment(part.getKey(), part.getValue(), x, width));
      x += width;
    }
    return shares;
  }
}
