package dev.backstop.benchmarks.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** The median, as every figure of the benchmark takes it. */
final class Medians {
  private Medians() {}

  static double median(List<Double> values) {
    return median(values, Double::doubleValue);
  }

  static <T> double median(List<T> runs, ToDoubleFunction<T> of) {
    double[] sorted = runs.stream().mapToDouble(of).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
