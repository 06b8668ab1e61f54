package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.JsonObject;
import dev.backstop.cli.text.ReplayWords;
import dev.backstop.triage.Rehearsal;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Says what the dead letters of a rehearsal would do if they were redriven. */
final class RehearsalReport extends ReplayReport {
  private static final int MAX_GROUPS = 10;

  private final Rehearsal rehearsal;

  /** The filter's options, if this command ordered the rehearsal and so knows them. */
  private final @Nullable String typedFilter;

  RehearsalReport(TriageCommand command, Rehearsal rehearsal, @Nullable String typedFilter) {
    super(command, rehearsal.progress());
    this.rehearsal = rehearsal;
    this.typedFilter = typedFilter;
  }

  @Override
  JsonObject json() {
    return ReplayJson.rehearsal(rehearsal);
  }

  @Override
  int exitCode() {
    return rehearsal.inconclusive() > 0 ? ExitCode.REDRIVE_INCOMPLETE : super.exitCode();
  }

  @Override
  void printResults() {
    printPassed();
    printCount(rehearsal.failed(), rehearsal.failed() == 1 ? "still fails" : "still fail");
    printGroups(rehearsal.failures());
    printCount(
        rehearsal.inconclusive(), (rehearsal.inconclusive() == 1 ? "is" : "are") + " inconclusive");
    printGroups(rehearsal.inconclusives());
    long left = replay.total() - ReplayWords.reached(replay);
    if (left > 0) {
      printCount(left, replay.state().ended() ? "not reached" : "to go");
    }
    screen()
        .say(
            "Their writes were rolled back."
                + (rehearsal.fixed() == 0 ? "" : " " + ReplayWords.fixed(rehearsal.fixed())));
    if (rehearsal.passed() > 0) {
      screen().say(ReplayWords.PASS_CLEARS_NO_RISK);
    }
  }

  private void printPassed() {
    if (rehearsal.passed() == 0) {
      printCount(0, "would succeed");
      return;
    }
    printCount(
        rehearsal.passed(),
        "would succeed, writing "
            + (rehearsal.writes().isEmpty() ? "no rows" : "these rows")
            + (rehearsal.published().isEmpty() ? " and publishing nothing" : " and publishing"));
    rehearsal
        .writes()
        .forEach(table -> printDetail(table.table() + ": " + ReplayWords.writes(table)));
    new TreeMap<>(rehearsal.published())
        .forEach(
            (destination, count) ->
                printDetail(
                    destination + ": " + HumanFormat.count(count, "message") + " published"));
  }

  private void printGroups(List<Rehearsal.Group> groups) {
    for (Rehearsal.Group group : groups.subList(0, Math.min(groups.size(), MAX_GROUPS))) {
      printDetail(
          "%s%s, such as id %d: %s"
              .formatted(
                  HumanFormat.number(group.count()),
                  group.cause() == null ? "" : " for cause " + group.cause(),
                  group.exampleId(),
                  CausesCommand.withoutPackages(group.summary())));
    }
    if (groups.size() > MAX_GROUPS) {
      printDetail("--json has all " + HumanFormat.number(groups.size()) + " reasons");
    }
  }

  @Override
  void advise() {
    if (rehearsal.failed() + rehearsal.inconclusive() > 0) {
      command.next("To see why each did not pass", ReplayWatch.show(replay), "--unprocessed");
    }
    // With failures among them, this would vouch for those too.
    if (rehearsal.inconclusive() > 0 && rehearsal.failed() == 0 && typedFilter != null) {
      command.next(
          "If you know that the inconclusive ones are fixed",
          "mark-fixed",
          typedFilter,
          ChangeCommand.REASON);
    }
    if (rehearsal.passed() > 0 && ReplayWords.isAutomatic(replay)) {
      command.next(
          "The safe ones are redriven automatically. To see that", "redrives", consumerOption());
    } else if (rehearsal.passed() > 0) {
      command.next("To replay the safe ones", "redrive", filter(), "--wait");
    } else if (rehearsal.failed() > 0 && !ReplayWords.isAutomatic(replay)) {
      command.next("Once another fix is deployed", "rehearse", filter(), "--wait");
    }
  }

  private String filter() {
    return typedFilter != null
        ? typedFilter
        : consumerOption()
            + ReplayWords.filterValue(replay, "cause").map(id -> " --cause " + id).orElse("");
  }
}
