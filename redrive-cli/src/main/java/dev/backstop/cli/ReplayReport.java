package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.JsonObject;
import dev.backstop.cli.text.ReplayWords;
import dev.backstop.cli.text.Screen;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.Redrive;
import java.time.Duration;
import java.time.Instant;

/** Says how a replay went. Each kind has a subclass, which holds one reading of its results. */
abstract class ReplayReport {
  private static final int FIRST_FEW = 10;

  final TriageCommand command;
  final Redrive replay;

  ReplayReport(TriageCommand command, Redrive replay) {
    this.command = command;
    this.replay = replay;
  }

  static ReplayReport of(TriageCommand command, Redrive replay) {
    return switch (replay.kind()) {
      case REDRIVE -> new RedriveReport(command, replay);
      case REHEARSAL -> new RehearsalReport(command, command.triage().rehearsal(replay.id()), null);
      case RECONCILIATION ->
          new ReconciliationReport(command, command.triage().reconciliation(replay.id()));
      case REPROCESS -> new ReprocessReport(command, replay, null);
    };
  }

  /** Says that a replay is under way, for a command that does not wait for it. */
  static void printStart(TriageCommand command, Redrive replay) {
    command
        .screen()
        .say(
            Style.GOOD,
            "%s of %s has started.".formatted(ReplayWords.name(replay), replay.consumer()));
    command.next("To follow it", ReplayWatch.show(replay), "--wait");
  }

  /** What it has found or done so far. */
  abstract void printResults();

  /** What to do now that it has ended. */
  abstract void advise();

  JsonObject json() {
    return JsonViews.redrive(replay);
  }

  /** For a command that has waited for the end. */
  int exitCode() {
    return replay.state() == Redrive.State.FINISHED && replay.failed() == 0
        ? ExitCode.OK
        : ExitCode.REDRIVE_INCOMPLETE;
  }

  final void print() {
    printHeading();
    printResults();
    ReplayWatch.holdUp(replay).ifPresent(command::warn);
    if (replay.state().ended()) {
      advise();
    } else {
      command.next("To follow it", ReplayWatch.show(replay), "--wait");
    }
  }

  private void printHeading() {
    Instant end = replay.endedAt();
    Duration took = end == null ? Duration.ZERO : Duration.between(replay.startedAt(), end);
    Style style =
        !replay.state().ended() ? Style.STRONG : exitCode() == ExitCode.OK ? Style.GOOD : Style.BAD;
    screen()
        .say(
            style,
            "%s of %s%s: %s%s"
                .formatted(
                    ReplayWords.name(replay),
                    replay.consumer(),
                    replay.version() == null ? "" : " on version " + replay.version(),
                    replay.state().label(),
                    took.toSeconds() < 1 ? "" : " after " + HumanFormat.duration(took)));
    if (replay.stoppedBecause() != null) {
      screen().say("Why: " + replay.stoppedBecause());
    }
  }

  final Screen screen() {
    return command.screen();
  }

  final String consumerOption() {
    return Text.option("--consumer", replay.consumer());
  }

  /** One of several counts, which line up. */
  final void printCount(long count, String meaning) {
    String number = HumanFormat.number(count);
    screen()
        .line(
            " ".repeat(2 + Math.max(0, countWidth() - number.length())) + number + "  " + meaning);
  }

  /** A line that belongs to the count above it. */
  final void printDetail(String text) {
    screen().indented(countWidth() + 6, text);
  }

  private int countWidth() {
    return HumanFormat.number(Math.max(replay.total(), ReplayWords.reached(replay))).length();
  }

  final void printFirstUnprocessed() {
    if (replay.failed() + replay.skipped() > 0) {
      screen().blank();
      UnprocessedList.print(
          command, replay, command.triage().unprocessed(replay.id(), 0, FIRST_FEW));
    }
  }
}
