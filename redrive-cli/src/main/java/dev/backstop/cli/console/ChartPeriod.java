package dev.backstop.cli.console;

import dev.backstop.triage.Cause;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A span of time that a chart can show. */
enum ChartPeriod {
  QUARTER_HOUR("15m", Duration.ofMinutes(15), 60),
  HOUR("1h", Duration.ofHours(1), 60),
  SIX_HOURS("6h", Duration.ofHours(6), 72),
  DAY("24h", Duration.ofDays(1), 48),
  WEEK("7d", Duration.ofDays(7), 56),
  MONTH("30d", Duration.ofDays(30), 60);

  final String label;
  final Duration length;
  final int buckets;

  ChartPeriod(String label, Duration length, int buckets) {
    this.label = label;
    this.length = length;
    this.buckets = buckets;
  }

  static ChartPeriod ofLabel(String label) {
    return Stream.of(values())
        .filter(window -> window.label.equals(label))
        .findFirst()
        .orElseThrow(
            () ->
                ErrorPageException.invalid(
                    "the window must be one of "
                        + Stream.of(values()).map(window -> window.label).toList()));
  }

  /** The shortest that shows all these causes, unless that would shrink today's to one bar. */
  static ChartPeriod fitting(List<Cause> causes) {
    Instant now = Instant.now();
    ChartPeriod all =
        reaching(
            causes.stream().map(Cause::firstSeen).min(Comparator.naturalOrder()).orElse(now), now);
    ChartPeriod latest =
        reaching(
            causes.stream().map(Cause::lastSeen).max(Comparator.naturalOrder()).orElse(now), now);
    return all.compareTo(DAY) > 0 && latest.compareTo(DAY) <= 0 ? DAY : all;
  }

  private static ChartPeriod reaching(Instant time, Instant now) {
    return Stream.of(values())
        .filter(window -> now.minus(window.length).isBefore(time))
        .findFirst()
        .orElse(MONTH);
  }
}
