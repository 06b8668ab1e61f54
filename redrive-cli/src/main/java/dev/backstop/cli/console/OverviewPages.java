package dev.backstop.cli.console;

import dev.backstop.cli.FixAdvice;
import dev.backstop.cli.MissingIds;
import dev.backstop.cli.console.CountCache.Counted;
import dev.backstop.triage.Cause;
import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Trend;
import dev.backstop.triage.Triage;
import dev.backstop.triage.VerdictCounts;
import io.javalin.http.Context;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The pages that count dead letters: the overview, the causes, and one cause. */
final class OverviewPages {
  private static final int EXAMPLES = 8;

  private final Triage triage;
  private final CountCache counts;
  private final PageRenderer pages;

  OverviewPages(Triage triage, CountCache counts, PageRenderer pages) {
    this.triage = triage;
    this.counts = counts;
    this.pages = pages;
  }

  void overview(Context request) {
    Counted<List<ConsumerStatus>> status = counts.get("status", triage::status);
    Counted<TrendChart> chart = chart(request, Selection.ALL);
    pages.render(
        request,
        "Overview",
        Map.of(
            "consumers", status.value(),
            "verdicts", sum(status.value().stream().map(ConsumerStatus::deadLetters).toList()),
            "chart", chart.value(),
            "running",
                triage.replays(null, 50).stream()
                    .filter(redrive -> !redrive.state().ended())
                    .toList(),
            "age", Collections.max(List.of(status.age(), chart.age()))));
  }

  void causes(Context request) {
    Selection selection = Selection.of(request);
    Map<String, Object> values = new HashMap<>(Map.of("selection", selection));
    FilterErrors.keepOnPage(
        request,
        values,
        () -> {
          Counted<TrendChart> chart = chart(request, selection);
          values.put("chart", chart.value());
          values.put("age", chart.age());
          values.put("missing", MissingIds.explain(triage, selection.filter()));
        });
    pages.render(request, "Causes", values);
  }

  void cause(Context request) {
    String id = request.pathParam("cause");
    Selection selection = Selection.of(request).with("cause", id);
    Counted<TrendChart> chart = chart(request, selection);
    if (chart.value().causes().isEmpty()) {
      request.status(404);
      pages.render(request, "CauseGone", Map.of("selection", selection));
      return;
    }
    Cause cause = chart.value().causes().get(0);
    pages.render(
        request,
        "Cause",
        Map.of(
            "selection",
            selection,
            "cause",
            cause,
            "canRehearse",
            FixAdvice.canRehearse(triage, cause.consumer()),
            "chart",
            chart.value(),
            "examples",
            examples(selection),
            "age",
            chart.age()));
  }

  /** With a condition on payloads, finding even a few may read them all. */
  private List<DeadLetter> examples(Selection selection) {
    Filter filter = selection.filter();
    return counts
        .get(List.of("examples", selection), () -> triage.list(filter, 0, EXAMPLES).items())
        .value();
  }

  private Counted<TrendChart> chart(Context request, Selection selection) {
    String label = RequestValues.optional(request.queryParam("window"));
    Optional<ChartPeriod> chosen = Optional.ofNullable(label).map(ChartPeriod::ofLabel);
    Filter filter = selection.filter();
    Counted<List<Cause>> causes = counts.get(selection, () -> triage.causes(filter));
    ChartPeriod window = chosen.orElseGet(() -> ChartPeriod.fitting(causes.value()));
    Counted<Trend> trend =
        counts.get(
            List.of(selection, window), () -> triage.trend(filter, window.length, window.buckets));
    return new Counted<>(
        new TrendChart(causes.value(), window, trend.value()),
        Collections.max(List.of(causes.age(), trend.age())));
  }

  private static VerdictCounts sum(List<VerdictCounts> all) {
    return all.stream()
        .reduce(
            new VerdictCounts(0, 0, 0),
            (a, b) ->
                new VerdictCounts(
                    a.safe() + b.safe(), a.needsFix() + b.needsFix(), a.unsafe() + b.unsafe()));
  }
}
