package dev.backstop.benchmarks.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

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
   * @param commits the transactions that wrote the ledger's rows
   */
  record Run(
      double value,
      int messages,
      long outOfOrder,
      long sqsCalls,
      double consumerCpuMicros,
      double databaseCpuMicros,
      long commits) {
    Run withValue(double other) {
      return new Run(
          other, messages, outOfOrder, sqsCalls, consumerCpuMicros, databaseCpuMicros, commits);
    }
  }

  /** One entrant's runs. */
  record Series(String label, boolean backstop, String unit, List<Run> runs) {
    static final String RATE = "msg/s";

    double median() {
      return median(Run::value);
    }

    double median(ToDoubleFunction<Run> of) {
      return Medians.median(runs, of);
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

  /** A figure that follows from the runs, such as the ratio of two medians. */
  record Finding(String what, double value, String unit) {}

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

    String id() {
      return id;
    }

    void title(String title) {
      this.title = title;
    }

    void add(Series one) {
      series.add(one);
    }

    void ratio(Series ours, Series theirs) {
      figure(ours.label() + " to " + theirs.label(), "x", ours.median() / theirs.median());
    }

    void figure(String what, String unit, double value) {
      findings.add(new Finding(what, value, unit));
    }

    RowResult build() {
      return new RowResult(id, title, machine, series, findings);
    }
  }
}
