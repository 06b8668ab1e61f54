package dev.backstop.cli;

import dev.backstop.FailureKind;
import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Screen;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Text;
import dev.backstop.spi.UnusableResult;
import dev.backstop.triage.Cause;
import dev.backstop.triage.Filter;
import dev.backstop.triage.ParkedCause;
import dev.backstop.triage.ParkedTally;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Triage;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Group dead letters by why they failed. Start here.",
    footer = {"  redrive-cli causes", "  redrive-cli causes --consumer ledger --since 2h"})
final class CausesCommand extends TriageCommand {
  private static final int DEFAULT_LIMIT = 10;
  private static final Pattern PACKAGE =
      Pattern.compile("(?<![\\w.])(?:[a-z]\\w*+\\.){2,12}(?=[A-Z])");

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The N most frequent. Default: 10, or all with --json.")
  private @Nullable Long limit;

  @Mixin private final FilterOptions filters = new FilterOptions();

  @Option(names = "--parked", description = "Group the parked messages that are failing instead.")
  private boolean parked;

  private record Advice(String purpose, String command) {}

  @Override
  int run() {
    Filter filter = filters.filter();
    long most =
        limit != null
            ? OptionValues.pageSize(limit)
            : shared().json() ? Long.MAX_VALUE : DEFAULT_LIMIT;
    if (parked) {
      printParked(triage().tallyParked(filter), most);
      return ExitCode.OK;
    }
    List<Cause> causes = triage().causes(filter);
    if (causes.isEmpty()) {
      screen().say(filters.noneMatch());
      pointToParked(filter);
      return ExitCode.OK;
    }
    screen()
        .say(
            HumanFormat.deadLetters(causes.stream().mapToLong(Cause::count).sum())
                + ", "
                + HumanFormat.count(causes.size(), "cause"));
    Map<String, Long> consumersById =
        causes.stream().collect(Collectors.groupingBy(Cause::id, Collectors.counting()));
    causes.stream()
        .limit(most)
        .forEach(
            cause -> {
              Advice advice = advise(cause, consumersById.getOrDefault(cause.id(), 0L) > 1);
              json(JsonViews.cause(cause).put("next", advice.command()));
              print(cause, advice);
            });
    if (causes.size() > most) {
      next(
          "To see all " + HumanFormat.count(causes.size(), "cause"),
          "causes",
          filters.words(),
          "--limit " + Math.min(causes.size(), Triage.MAX_PAGE));
    }
    return ExitCode.OK;
  }

  /** During an incident there may be no dead letter yet, only retries. */
  private void pointToParked(Filter filter) {
    if (!shared().json()
        && filter.verdict().isEmpty()
        && !triage().listParked(filter, 0, 1).items().isEmpty()) {
      next("Some messages are parked. To see why", "causes --parked", filters.words());
    }
  }

  private void printParked(ParkedTally tally, long most) {
    screen().say(tally.total() == 0 ? filters.noneParked() : tally.description());
    for (ParkedCause cause : tally.causes().stream().limit(most).toList()) {
      String retry = command("retry", Text.option("--cause", cause.id()), filters.words("--cause"));
      json(ParkedJson.cause(cause).put("next", retry));
      ParkedText.printCause(screen(), cause);
      screen().field("Next", "once it is fixed, skip the wait:");
      screen().commandUnderField(retry);
    }
    if (tally.causes().size() > most) {
      next(
          "To see all " + HumanFormat.count(tally.causes().size(), "cause"),
          "causes --parked",
          filters.words(),
          "--limit " + Math.min(tally.causes().size(), Triage.MAX_PAGE));
    } else if (tally.causes().isEmpty() && tally.total() > 0) {
      next("To see what they wait for", "list --parked", filters.words());
    }
  }

  /** The failure without the names of packages. */
  static String failure(FailureKind kind, String summary) {
    return kind.label() + ": " + withoutPackages(summary);
  }

  static String withoutPackages(String summary) {
    return PACKAGE.matcher(summary).replaceAll("");
  }

  private void print(Cause cause, Advice advice) {
    Screen screen = screen();
    screen.blank();
    screen.say(
        Style.STRONG,
        "Cause %s: %s of %s"
            .formatted(cause.id(), HumanFormat.deadLetters(cause.count()), cause.consumer()));
    screen.field("Failure", failure(cause.kind(), cause.summary()));
    screen.shortField(
        "Example",
        cause.exampleReason().isBlank()
            ? "id " + cause.exampleId()
            : "id " + cause.exampleId() + ": " + cause.exampleReason());
    screen.field(
        "Seen",
        "first "
            + HumanFormat.timeAndAgo(cause.firstSeen())
            + ", last "
            + HumanFormat.ago(cause.lastSeen()));
    screen.field(
        "Verdicts",
        HumanFormat.verdicts(cause.verdicts())
            + risks(cause)
            + (cause.capped() == 0
                ? ""
                : "; of the safe, " + HumanFormat.number(cause.capped()) + " capped"));
    screen.field("Next", advice.purpose() + ":");
    screen.commandUnderField(advice.command());
  }

  private static String risks(Cause cause) {
    return cause.risks().isEmpty()
        ? ""
        : new TreeMap<>(cause.risks())
            .entrySet().stream()
                .map(risk -> HumanFormat.number(risk.getValue()) + " " + risk.getKey().label())
                .collect(Collectors.joining(", ", " (", ")"));
  }

  private Advice advise(Cause cause, boolean sharedWithAnotherConsumer) {
    String these =
        Stream.of(
                sharedWithAnotherConsumer ? Text.option("--consumer", cause.consumer()) : "",
                Text.option("--cause", cause.id()),
                filters.words("--cause", "--verdict"))
            .filter(words -> !words.isEmpty())
            .collect(Collectors.joining(" "));
    if (cause.ready() > 0) {
      return new Advice("replay the safe ones", command("redrive", these, "--wait"));
    }
    if (UnusableResult.isIn(cause.exampleReason())) {
      return new Advice("see which step's result to correct", command("show " + cause.exampleId()));
    }
    if (cause.verdicts().needsFix() > 0 && FixAdvice.canRehearse(triage(), cause.consumer())) {
      return new Advice("deploy a fix, then prove it", command("rehearse", these, "--wait"));
    }
    if (cause.verdicts().needsFix() > 0) {
      return new Advice(
          "deploy a fix, then say so", command("mark-fixed", these, ChangeCommand.REASON));
    }
    if (cause.capped() > 0) {
      return new Advice(
          "find out why their redrives fail, then allow more",
          command("lift-cap", these, ChangeCommand.REASON));
    }
    if (cause.risks().containsKey(Risk.IMPORTED)) {
      return new Advice(
          "make sure that they were not applied elsewhere, then say so",
          command("approve", these, "--accept imported", ChangeCommand.REASON));
    }
    return new Advice("see what makes one unsafe", command("show " + cause.exampleId()));
  }
}
