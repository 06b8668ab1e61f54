package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.ReplayWords;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Table;
import dev.backstop.triage.Page;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Triage;
import dev.backstop.triage.Unprocessed;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lists replays, or shows one of any kind by its id. */
abstract class ReplayListCommand extends TriageCommand {
  private static final int DEFAULT_LIMIT = 20;

  @Parameters(paramLabel = "ID", arity = "0..1", description = "Show this one alone.")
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

  /** What it lists. The command's name is the plural. */
  private final String noun;

  ReplayListCommand(String noun) {
    this.noun = noun;
  }

  abstract List<Redrive> list(@Nullable String consumer, int limit);

  abstract Table<Redrive> table(List<Redrive> replays);

  static Style styleOfState(Redrive replay) {
    return replay.state() == Redrive.State.STOPPED ? Style.BAD : Style.PLAIN;
  }

  @Override
  final int run() {
    if (unprocessed) {
      if (id == null || wait) {
        throw CommandErrors.invalid(
            "--unprocessed takes one %s and no --wait, as in: redrive-cli %ss 7 --unprocessed"
                .formatted(noun, noun));
      }
      listUnprocessed(triage().redrive(id));
      return ExitCode.OK;
    }
    if (id != null) {
      return showOne(triage().redrive(id));
    }
    if (wait) {
      throw CommandErrors.invalid(
          "Say which %s to wait for, as in: redrive-cli %ss 7 --wait".formatted(noun, noun));
    }
    int size = pageSize();
    List<Redrive> replays = list(consumer, size);
    replays.forEach(replay -> json(JsonViews.redrive(replay)));
    if (replays.isEmpty()) {
      screen().say("There has been no " + noun + ".");
      return ExitCode.OK;
    }
    screen().table(table(replays));
    ReplayWords.unfinishedReprocesses(replays).forEach(this::warn);
    next("To look at one", noun + "s " + replays.get(0).id());
    return ExitCode.OK;
  }

  private int pageSize() {
    return limit == null ? DEFAULT_LIMIT : OptionValues.pageSize(limit);
  }

  private void listUnprocessed(Redrive replay) {
    if (replay.kind() == Redrive.Kind.RECONCILIATION) {
      throw CommandErrors.invalid(
          "%s runs no messages. For its missing records, run redrive-cli %s --json."
              .formatted(ReplayWords.name(replay), ReplayWatch.show(replay)));
    }
    boolean all = shared().json() && limit == null;
    OptionalLong from = OptionalLong.of(after);
    do {
      Page<Unprocessed> page =
          triage().unprocessed(replay.id(), from.getAsLong(), all ? Triage.MAX_PAGE : pageSize());
      page.items().forEach(message -> json(UnprocessedList.json(message)));
      UnprocessedList.print(this, replay, page);
      from = page.next();
    } while (all && from.isPresent());
  }

  private int showOne(Redrive replay) {
    screen()
        .field("Started", HumanFormat.timeAndAgo(replay.startedAt()) + " by " + replay.operator());
    screen().field("Reason", replay.reason());
    screen().field("Filter", replay.filter());
    if (!wait) {
      screen().blank();
    }
    ReplayReport report =
        ReplayReport.of(this, wait ? new ReplayWatch(this).await(replay) : replay);
    report.print();
    json(report.json());
    return wait ? report.exitCode() : ExitCode.OK;
  }
}
