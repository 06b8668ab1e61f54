package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.ReplayWords;
import dev.backstop.cli.text.Screen;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.ReprocessPlan;
import dev.backstop.triage.ReprocessRequest;
import dev.backstop.triage.TriageException;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Apply finished Kafka messages once more, on purpose.",
    description =
        "For a handler that computed a wrong result without failing. Shows the plan, asks, and reads up to the present. The consumer must be reprocessable. "
            + ReplayWords.MUST_FINISH,
    footer = {
      "  redrive-cli reprocess --consumer ledger --since 2026-12-25 --dry-run",
      "  redrive-cli reprocess --consumer ledger --since 1d --rate 200/s --wait"
    })
final class ReprocessCommand extends ChangeCommand {
  @Mixin private final RangeOptions range = new RangeOptions();

  @Option(
      names = "--key",
      paramLabel = "TEXT",
      order = 3,
      description = "Only this ordering key, as show prints it.")
  private @Nullable String key;

  @Option(
      names = "--publish",
      order = 4,
      description = "Send what the handler publishes, under new ids.")
  private boolean publish;

  @Option(names = "--dry-run", order = 5, description = "Show the plan and change nothing.")
  private boolean dryRun;

  @Mixin private final PaceOptions pace = new PaceOptions();

  @Option(names = "--wait", order = 20, description = "Show progress until the reprocess ends.")
  private boolean wait;

  @Override
  boolean reasonIsOptional() {
    return true;
  }

  @Override
  int run() throws IOException {
    ReprocessRequest request =
        new ReprocessRequest(
            range.consumer(), range.since(), key == null ? null : Text.keyBytes(key), publish);
    RedriveOptions options = pace.applyTo(RedriveOptions.defaults());
    ReprocessPlan plan = operator().planReprocess(request, options);
    print(request, plan);
    if (dryRun) {
      drop(plan);
      json(ReplayJson.plan(request, plan, null));
      screen().say("This was a dry run: nothing was changed.");
      next("To go ahead", again(request));
      return ExitCode.OK;
    }
    Redrive run = operator().confirm(plan.id(), confirmOrDrop(plan));
    if (!wait) {
      ReplayWatch.holdUp(run).ifPresent(this::warn);
      ReplayReport.printStart(this, run);
      json(ReplayJson.plan(request, plan, run));
      return ExitCode.OK;
    }
    run = new ReplayWatch(this).await(run);
    ReplayReport report = new ReprocessReport(this, run, again(request));
    report.print();
    json(ReplayJson.plan(request, plan, run));
    return report.exitCode();
  }

  private void print(ReprocessRequest request, ReprocessPlan plan) {
    Screen screen = screen();
    byte[] only = request.key();
    screen.say(
        Style.STRONG,
        "Plan for %s: apply finished messages once more".formatted(request.consumer()));
    screen.field("Range", HumanFormat.timeAndAgo(request.since()) + " to the present");
    screen.field(
        "Read",
        "about " + HumanFormat.count(plan.records(), "record") + pace.describe(plan.records()));
    screen.wholeField("Keys", only == null ? "all" : "only " + Text.ofKey(only));
    screen.field("Version", ReplayWords.version(plan.version()));
    screen.field("Publish", ReplayWords.published(publish));
    screen.blank();
    screen.flush(); // beside JSON, warnings take another way to standard error
    plan.cautions().forEach(this::warn);
    warn(ReplayWords.MUST_FINISH);
    screen.blank();
  }

  private String confirmOrDrop(ReprocessPlan plan) throws IOException {
    try {
      return confirm("Reprocess them?");
    } catch (TriageException declined) {
      drop(plan);
      throw declined;
    }
  }

  private void drop(ReprocessPlan plan) {
    operator().cancel(plan.id(), "not confirmed");
  }

  /** With the instant, since an age such as 2h would by then leave out the first messages. */
  private String again(ReprocessRequest request) {
    return Stream.of(
            "reprocess",
            Text.option("--consumer", request.consumer()),
            "--since " + request.since(),
            key == null ? "" : Text.option("--key", key),
            publish ? "--publish" : "",
            pace.words(),
            "--wait")
        .filter(words -> !words.isEmpty())
        .collect(Collectors.joining(" "));
  }
}
