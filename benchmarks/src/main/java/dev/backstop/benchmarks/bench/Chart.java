package dev.backstop.benchmarks.bench;

import dev.backstop.benchmarks.bench.RowResult.Series;
import java.util.List;
import java.util.Locale;

/** Draws each row that compares something as bars, with a line for the range of its runs. */
final class Chart {
  private static final int WIDTH = 760;
  private static final int BARS_FROM = 230;
  private static final int BARS_WIDTH = 400;
  private static final int LINE = 20;

  private final StringBuilder body = new StringBuilder();
  private int y = 8;

  private Chart() {}

  static String svg(List<RowResult> rows) {
    Chart chart = new Chart();
    rows.stream().filter(row -> row.series().size() > 1).forEach(chart::draw);
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%1$d" role="img" \
        font-family="sans-serif" font-size="12" fill="#1f2328">
        <title>Backstop and its peers: medians and ranges, each workload to its own scale</title>
        <rect width="100%%" height="100%%" fill="#fff"/>
        %s</svg>
        """,
        WIDTH,
        chart.y + 8,
        chart.body);
  }

  private void draw(RowResult row) {
    boolean rate = row.series().get(0).unit().equals(Series.RATE);
    y += LINE;
    add(
        "<text x=\"12\" y=\"%d\" font-weight=\"bold\">%s%s</text>",
        y, escape(row.title()), rate ? "" : " (shorter is better)");
    y += 6;
    double scale =
        BARS_WIDTH / row.series().stream().mapToDouble(Series::highest).max().orElseThrow();
    for (Series series : row.series()) {
      add(
          "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>",
          BARS_FROM - 8, y + 13, escape(series.label()));
      add(
          "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"14\" fill=\"%s\"/>",
          BARS_FROM, y + 2, series.median() * scale, series.backstop() ? "#4c8fe0" : "#b6bcc4");
      double end = BARS_FROM + series.highest() * scale;
      add(
          "<path d=\"M%.1f %dH%.1f\" stroke=\"#1f2328\"/>",
          BARS_FROM + series.lowest() * scale, y + 9, end);
      add(
          "<text x=\"%.1f\" y=\"%d\">%s %s</text>",
          end + 6, y + 13, ResultText.number(series.median()), series.unit());
      y += LINE;
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not a dependency.
  private void add(String format, Object... args) {
    body.append(String.format(Locale.ROOT, format, args)).append('\n');
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }
}
