package dev.backstop.cli;

import dev.backstop.cli.text.Text;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Rehearsal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Run dead letters and roll them back, to prove a fix.",
    description =
        "The consumer's newest version runs them on live data, and must be rehearsable. Those that pass no longer need a fix. Nothing is replayed.",
    footer = {
      "  redrive-cli rehearse --cause 3fa9c1d2 --wait",
      "  redrive-cli rehearse --consumer ledger --limit 100 --wait --json"
    })
final class RehearseCommand extends UnaskedReplayCommand {
  @Option(
      names = "--limit",
      paramLabel = "N",
      order = 1,
      description = "Rehearse at most this many, the lowest ids first.")
  private long limit = Long.MAX_VALUE;

  @Mixin private final FilterOptions filters = new FilterOptions();

  @Override
  int run() {
    filters.requireSome("dead letters");
    if (limit == 0) {
      throw CommandErrors.invalid("--limit must be at least 1, not 0.");
    }
    Filter filter = filters.filter();
    List<String> missing = MissingIds.explain(triage(), filter);
    List<Rehearsal> started = start(filter);
    if (started.isEmpty()) {
      if (!missing.isEmpty()) {
        throw CommandErrors.notFound(missing.get(0));
      }
      filters.refuseUnknownNames();
      screen().say(filters.noneMatch());
      return ExitCode.OK;
    }
    missing.forEach(this::warn);
    int exitCode = ExitCode.OK;
    for (int i = 0; i < started.size(); i++) {
      if (i > 0) {
        screen().blank();
      }
      exitCode = Math.max(exitCode, report(started.get(i), started.size() > 1));
    }
    return exitCode;
  }

  /** One for each consumer that has a match. The limit holds for all of them together. */
  private List<Rehearsal> start(Filter filter) {
    List<String> consumers =
        new ArrayList<>(
            filter.consumer().map(List::of).orElseGet(() -> triage().tally(filter).consumers()));
    // One that cannot rehearse goes first, so that its refusal comes before any other has started.
    List<String> able =
        consumers.stream().filter(name -> FixAdvice.canRehearse(triage(), name)).toList();
    consumers.sort(Comparator.comparing(able::contains));
    List<Rehearsal> started = new ArrayList<>();
    long left = limit;
    for (int i = 0; i < consumers.size() && left > 0; i++) {
      Optional<Rehearsal> rehearsal =
          operator().rehearse(filter.consumer(consumers.get(i)), left, reason());
      if (rehearsal.isPresent()) {
        started.add(rehearsal.get());
        left -= limit == Long.MAX_VALUE ? 0 : rehearsal.get().progress().total();
      }
    }
    return started;
  }

  private int report(Rehearsal started, boolean oneOfSeveral) {
    Redrive progress = started.progress();
    if (!wait) {
      ReplayWatch.holdUp(progress).ifPresent(this::warn);
      ReplayReport.printStart(this, progress);
      json(ReplayJson.rehearsal(started));
      return ExitCode.OK;
    }
    new ReplayWatch(this).await(progress);
    // A pass changes the verdict, so that filter would no longer match.
    String these = filters.words("--verdict");
    if (oneOfSeveral || these.isEmpty()) {
      these = (Text.option("--consumer", progress.consumer()) + " " + these).strip();
    }
    ReplayReport report = new RehearsalReport(this, triage().rehearsal(progress.id()), these);
    report.print();
    json(report.json());
    return report.exitCode();
  }
}
