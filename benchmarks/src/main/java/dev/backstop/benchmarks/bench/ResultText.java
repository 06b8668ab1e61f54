package dev.backstop.benchmarks.bench;

import dev.backstop.benchmarks.bench.RowResult.Finding;
import dev.backstop.benchmarks.bench.RowResult.Run;
import dev.backstop.benchmarks.bench.RowResult.Series;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;

/** Results as text. */
final class ResultText {
  private ResultText() {}

  static String markdown(List<RowResult> rows) {
    StringBuilder out = new StringBuilder();
    out.append("| Workload | Figure | Measured |\n|---|---|--:|\n");
    for (RowResult row : rows) {
      String title = row.title();
      for (Finding finding : row.findings()) {
        line(out, title, finding.what(), number(finding.value()) + finding.unit());
        title = "";
      }
    }
    out.append("\n| Row | Contender | Median | Range | Consumer CPU, µs a message")
        .append(" | PostgreSQL CPU, µs a message |\n|---|---|--:|--:|--:|--:|\n");
    for (RowResult row : rows) {
      String id = "`" + row.id() + "`";
      for (Series series : row.series()) {
        line(
            out,
            id,
            series.label(),
            number(series.median()) + " " + series.unit(),
            series.runs().size() == 1
                ? "one run"
                : number(series.lowest()) + "–" + number(series.highest()),
            number(series.median(Run::consumerCpuMicros)),
            number(series.median(Run::databaseCpuMicros)));
        id = "";
      }
    }
    rows.stream()
        .map(RowResult::machine)
        .distinct()
        .forEach(machine -> out.append("\nMeasured with: ").append(machine).append(".\n"));
    return out.toString();
  }

  static String sentence(Finding finding) {
    return finding.what() + ": " + number(finding.value()) + finding.unit();
  }

  static String progress(String label, String unit, Run run) {
    return "%-42s %8s %s over %s; CPU a message: consumer %s us, PostgreSQL %s us"
        .formatted(
            label,
            number(run.value()),
            unit,
            number(run.messages()),
            number(run.consumerCpuMicros()),
            number(run.databaseCpuMicros()));
  }

  /** To three digits, which is more than the runs agree on. */
  static String number(double value) {
    return new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(BigDecimal.valueOf(value).round(new MathContext(3)));
  }

  private static void line(StringBuilder out, String... cells) {
    out.append("| ").append(String.join(" | ", cells)).append(" |\n");
  }
}
