package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Table;
import dev.backstop.triage.Redrive;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    aliases = "runs",
    header = "List redrives, or follow one.",
    footer = {"  redrive-cli redrives", "  redrive-cli redrives 7 --wait"})
final class RedrivesCommand extends TriageCommand {
  @Parameters(paramLabel = "ID", arity = "0..1", description = "Show this redrive alone.")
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
      throw CommandErrors.invalid(
          "Say which redrive to wait for, as in: redrive-cli redrives 7 --wait");
    }
    List<Redrive> redrives = triage().redrives(consumer, OptionValues.pageSize(limit));
    redrives.forEach(redrive -> json(JsonViews.redrive(redrive)));
    if (redrives.isEmpty()) {
      screen().say("There has been no redrive.");
      return ExitCode.OK;
    }
    screen()
        .table(
            new Table<>(redrives)
                .right("ID", redrive -> Long.toString(redrive.id()))
                .prose("CONSUMER", Redrive::consumer)
                .text("STATE", redrive -> redrive.state().label())
                .styled(
                    redrive -> redrive.state() == Redrive.State.STOPPED ? Style.BAD : Style.PLAIN)
                .right("STARTED", redrive -> HumanFormat.ago(redrive.startedAt()))
                .number("TOTAL", Redrive::total)
                .number("PROCESSED", Redrive::processed)
                .number("FAILED", Redrive::failed)
                .number("SKIPPED", Redrive::skipped)
                .optional(1)
                .prose("BY", Redrive::operator)
                .optional(2)
                .prose("REASON", Redrive::reason)
                .optional(3));
    next("To look at one", "redrives " + redrives.get(0).id());
    return ExitCode.OK;
  }

  private int showOne(long redriveId) {
    Redrive redrive = triage().redrive(redriveId);
    screen()
        .field(
            "Started", HumanFormat.timeAndAgo(redrive.startedAt()) + " by " + redrive.operator());
    screen().field("Reason", redrive.reason());
    screen().field("Filter", redrive.filter());
    RedriveReport report = new RedriveReport(this);
    if (wait) {
      redrive = report.await(redrive);
    } else {
      screen().blank();
    }
    report.print(redrive);
    json(JsonViews.redrive(redrive));
    return wait ? RedriveReport.exitCode(redrive) : ExitCode.OK;
  }
}
