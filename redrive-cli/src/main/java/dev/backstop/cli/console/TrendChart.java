package dev.backstop.cli.console;

import dev.backstop.triage.Cause;
import dev.backstop.triage.Trend;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The causes of some dead letters, and the geometry of their bars. Heights are in hundredths of the
 * chart, and each bucket is one unit wide.
 *
 * @param causes the most frequent first
 */
record TrendChart(List<Cause> causes, ChartPeriod window, Trend trend) {
  /** How many causes have a colour of their own. */
  static final int COLOURS = 4;

  /** One rectangle. */
  record Bar(double x, double y, double height, String series) {}

  /** The CSS class that colours a cause. */
  String series(Cause cause) {
    int rank = coloured().indexOf(cause);
    return rank < 0 ? "series-other" : "series-" + (rank + 1);
  }

  List<Cause> coloured() {
    return causes.subList(0, Math.min(COLOURS, causes.size()));
  }

  int buckets() {
    return trend.counts().size();
  }

  long total() {
    return trend.counts().stream().mapToLong(Long::longValue).sum();
  }

  /** The value at the top of the axis: round, and even so that its half is whole. */
  long top() {
    long peak = Collections.max(trend.counts());
    for (long power = 1; ; power *= 10) {
      for (int digit = 2; digit <= 10; digit += 2) {
        if (digit * power >= peak) {
          return digit * power;
        }
      }
    }
  }

  /** One bucket's stack, from the bottom. */
  List<Bar> stack(int bucket) {
    Map<String, Long> parts = new LinkedHashMap<>();
    long rest = trend.counts().get(bucket);
    for (Cause cause : coloured()) {
      long count = countsOf(cause).get(bucket);
      parts.put(series(cause), count);
      rest -= count;
    }
    parts.put("series-other", rest);
    parts.values().removeIf(count -> count <= 0);

    // Beside a spike, a bucket with one failure must still differ from one with none.
    double scale = Math.max(100.0 / top(), 1.5 / Math.max(1, trend.counts().get(bucket)));
    List<Bar> bars = new ArrayList<>();
    double y = 100;
    for (Map.Entry<String, Long> part : parts.entrySet()) {
      double height = part.getValue() * scale;
      y -= height;
      bars.add(new Bar(bucket + 0.12, round(y), round(height), part.getKey()));
    }
    return bars;
  }

  /** One cause's bars on a scale of their own, as an SVG path. */
  String sparkline(Cause cause) {
    List<Long> counts = countsOf(cause);
    long peak = Collections.max(counts);
    StringBuilder path = new StringBuilder();
    for (int bucket = 0; bucket < counts.size(); bucket++) {
      if (counts.get(bucket) > 0) {
        path.append("M")
            .append(bucket)
            .append(" 100h1v-")
            .append(Math.max(8, 100 * counts.get(bucket) / peak))
            .append("h-1z");
      }
    }
    return path.toString();
  }

  Instant startOf(int bucket) {
    return trend.start().plus(trend.bucket().multipliedBy(bucket));
  }

  /** The time under one of the five marks, from 0 to 4. */
  String mark(int quarter) {
    Instant time = trend.start().plus(window.length.multipliedBy(quarter).dividedBy(4));
    return quarter == 4
        ? "now"
        : window.compareTo(ChartPeriod.DAY) > 0 ? PageFormat.day(time) : PageFormat.clock(time);
  }

  private List<Long> countsOf(Cause cause) {
    return trend.byCause().getOrDefault(cause.id(), Collections.nCopies(buckets(), 0L));
  }

  private static double round(double value) {
    return Math.round(value * 100) / 100.0;
  }
}
