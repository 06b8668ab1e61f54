package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.JsonObject;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Table;
import dev.backstop.triage.Page;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Triage;
import dev.backstop.triage.Unprocessed;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    aliases = "runs",
    header = "List redrives, or follow one.",
    footer = {
      "  redrive-cli redrives",
      "  redrive-cli redrives 7 --wait",
      "  redrive-cli redrives 7 --unprocessed --json"
    })
final class RedrivesCommand extends TriageCommand {
  private static final int DEFAULT_LIMIT = 20;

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
      description = "At most this many. Default: 20, or all with --unprocessed --json.")
  private @Nullable Long limit;

  @Option(
      names = "--unprocessed",
      order = 4,
      description = "List its failed and skipped messages, with the reasons.")
  private boolean unprocessed;

  @Option(
      names = "--after",
      paramLabel = "ID",
      order = 5,
      description = "With --unprocessed, start after this id.")
  private long after;

  @Override
  int run() {
    if (unprocessed) {
      if (id == null || wait) {
        throw CommandErrors.invalid(
            "--unprocessed takes one redrive and no --wait, as in: redrive-cli redrives 7 --unprocessed");
      }
      listUnprocessed(id);
      return ExitCode.OK;
    }
    if (id != null) {
      return showOne(id);
    }
    if (wait) {
      throw CommandErrors.invalid(
          "Say which redrive to wait for, as in: redrive-cli redrives 7 --wait");
    }
    List<Redrive> redrives = triage().redrives(consumer, pageSize());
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

  private int pageSize() {
    return limit == null ? DEFAULT_LIMIT : OptionValues.pageSize(limit);
  }

  private void listUnprocessed(long redriveId) {
    boolean all = shared().json() && limit == null;
    OptionalLong from = OptionalLong.of(after);
    do {
      Page<Unprocessed> page =
          triage().unprocessed(redriveId, from.getAsLong(), all ? Triage.MAX_PAGE : pageSize());
      for (Unprocessed message : page.items()) {
        json(
            new JsonObject()
                .put("id", message.id())
                .put("result", message.result().label())
                .put("reason", message.reason()));
      }
      new RedriveReport(this).printUnprocessed(redriveId, page);
      from = page.next();
    } while (all && from.isPresent());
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
