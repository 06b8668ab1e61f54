package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.ReplayWords;
import dev.backstop.cli.text.Style;
import dev.backstop.triage.Redrive;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    header = "End a redrive, or any other replay.",
    description = "Messages in flight still run. What it has not reached stays as it is.",
    footer = "  redrive-cli cancel 7 --reason \"too much load on the ledger\"")
final class CancelCommand extends ChangeCommand {
  @Parameters(paramLabel = "ID", description = "As replays lists it.")
  private long id;

  @Override
  boolean reasonIsOptional() {
    return true;
  }

  @Override
  int run() throws IOException {
    Redrive replay = triage().redrive(id);
    if (replay.state() == Redrive.State.PLANNED) {
      screen()
          .say("%s of %s is only a plan.".formatted(ReplayWords.name(replay), replay.consumer()));
      json(JsonViews.redrive(operator().cancel(id, confirm("Drop it?"))));
      screen().say("The plan was cancelled. Nothing ran.");
      return ExitCode.OK;
    }
    if (replay.state().ended()) {
      screen()
          .say("Nothing was changed: the %s has already ended.".formatted(replay.kind().label()));
    } else {
      screen().say(whatIsLeft(replay));
      if (replay.kind() == Redrive.Kind.REPROCESS) {
        screen().say(Style.CAUTION, ReplayWords.MUST_FINISH);
      }
      replay = operator().cancel(id, confirm("Cancel it?"));
    }
    screen().blank();
    ReplayReport report = ReplayReport.of(this, replay);
    report.print();
    json(report.json());
    return ExitCode.OK;
  }

  private static String whatIsLeft(Redrive replay) {
    String left = HumanFormat.number(Math.max(0, replay.pending()));
    return "%s of %s has not yet reached %s."
        .formatted(
            ReplayWords.name(replay),
            replay.consumer(),
            switch (replay.kind()) {
              case REDRIVE, REHEARSAL ->
                  left + " of its " + HumanFormat.deadLetters(replay.total());
              case RECONCILIATION, REPROCESS ->
                  "about " + left + " of its " + HumanFormat.count(replay.total(), "record");
            });
  }
}
