package dev.backstop.benchmarks.bench;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What one row measured.
 *
 * @param machine where and when
 */
record RowResult(
    String id, String title, String machine, List<Series> series, List<Finding> findings) {

  /**
   * One checked run.
   *
   * @param value in its series' unit
   * @param consumerCpuMicros for each message, as is {@code databaseCpuMicros}
   */
  record Run(
      double value,
      int messages,
      long outOfOrder,
      long sqsCalls,
      double consumerCpuMicros,
      double databaseCpuMicros) {
    Run withValue(double other) {
      return new Run(other, messages, outOfOrder, sqsCalls, consumerCpuMicros, databaseCpuMicros);
    }
  }

  /** One entrant's runs. */
  record Series(String label, boolean backstop, String unit, List<Run> runs) {
    static final String RATE = "msg/s";

    double median() {
      return median(Run::value);
    }

    double median(ToDoubleFunction<Run> of) {
      return runs.stream().mapToDouble(of).sorted().toArray()[runs.size() / 2];
    }

    double lowest() {
      return runs.stream().mapToDouble(Run::value).min().orElseThrow();
    }

    double highest() {
      return runs.stream().mapToDouble(Run::value).max().orElseThrow();
    }

    double sum(ToDoubleFunction<Run> of) {
      return runs.stream().mapToDouble(of).sum();
    }
  }

  /**
   * A figure that follows from the runs.
   *
   * @param target in words; null, like {@code met}, if there is none
   */
  record Finding(
      String what, double value, String unit, @Nullable String target, @Nullable Boolean met) {}

  /** Collects a row's results as it runs. */
  static final class Builder {
    private final String id;
    private final String machine;
    private final List<Series> series = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();
    private String title = "";

    Builder(String id, String machine) {
      this.id = id;
      this.machine = machine;
    }

    void title(String title) {
      this.title = title;
    }

    void add(Series one) {
      series.add(one);
    }

    Figure ratio(Series ours, Series theirs) {
      return figure(ours.label() + " to " + theirs.label(), "x", ours.median() / theirs.median());
    }

    Figure figure(String what, String unit, double value) {
      return new Figure(findings, what, unit, value);
    }

    RowResult build() {
      return new RowResult(id, title, machine, series, findings);
    }
  }

  /** Becomes a finding once it is given its target. */
  record Figure(List<Finding> findings, String what, String unit, double value) {
    void atLeast(double target) {
      judge("at least", target, value >= target);
    }

    void atMost(double target) {
      judge("at most", target, value <= target);
    }

    void noTarget() {
      findings.add(new Finding(what, value, unit, null, null));
    }

    private void judge(String bound, double target, boolean met) {
      String number = BigDecimal.valueOf(target).stripTrailingZeros().toPlainString();
      findings.add(new Finding(what, value, unit, bound + " " + number + unit, met));
    }
  }
}
