package dev.backstop.cli;

import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Table;
import dev.backstop.cli.text.Words;
import dev.backstop.triage.Redrive;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    header = "List redrives, or follow one.",
    footer = {"  redrive-cli runs", "  redrive-cli runs 7 --wait"})
final class RunsCommand extends TriageCommand {
  @Parameters(paramLabel = "RUN", arity = "0..1", description = "Show this run alone.")
  private @Nullable Long id;

  @Option(names = "--wait", order = 1, description = "Show its progress until it ends.")
  private boolean wait;

  @Option(
      names = "--consumer",
      paramLabel = "NAME",
      order = 2,
      description = "Only this consumer's.")
  private @Nullable String consumer;

  @Option(
      names = "--limit",
      paramLabel = "N",
      order = 3,
      description = "The N newest. Default: 20.")
  private long limit = 20;

  @Override
  int run() {
    if (id != null) {
      return showOne(id);
    }
    if (wait) {
      throw Errors.invalid("Say which run to wait for, as in: redrive-cli runs 7 --wait");
    }
    List<Redrive> runs = triage().redrives(consumer, Values.pageSize(limit));
    runs.forEach(run -> json(JsonViews.run(run)));
    if (runs.isEmpty()) {
      screen().say("There has been no redrive.");
      return ExitCode.OK;
    }
    screen()
        .table(
            new Table<>(runs)
                .right("RUN", run -> Long.toString(run.id()))
                .prose("CONSUMER", Redrive::consumer)
                .text("STATE", run -> run.state().label())
                .styled(run -> run.state() == Redrive.State.STOPPED ? Style.BAD : Style.PLAIN)
                .right("STARTED", run -> Words.ago(run.startedAt()))
                .number("TOTAL", Redrive::total)
                .number("PROCESSED", Redrive::processed)
                .number("FAILED", Redrive::failed)
                .number("SKIPPED", Redrive::skipped)
                .optional(1)
                .prose("BY", Redrive::operator)
                .optional(2)
                .prose("REASON", Redrive::reason)
                .optional(3));
    next("To look at one", "runs " + runs.get(0).id());
    return ExitCode.OK;
  }

  private int showOne(long runId) {
    Redrive run = triage().redrive(runId);
    screen().field("Started", Words.timeAndAgo(run.startedAt()) + " by " + run.operator());
    screen().field("Reason", run.reason());
    screen().field("Filter", run.filter());
    RunReport report = new RunReport(this);
    if (wait) {
      run = report.await(run);
    } else {
      screen().blank();
    }
    report.print(run);
    json(JsonViews.run(run));
    return wait ? RunReport.exitCode(run) : ExitCode.OK;
  }
}
