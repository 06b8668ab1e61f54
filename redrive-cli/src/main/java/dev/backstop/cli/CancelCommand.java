package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.Redrive;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    header = "End a redrive.",
    description = "Messages in flight still run. The rest stay dead letters.",
    footer = "  redrive-cli cancel 7 --reason \"too much load on the ledger\"")
final class CancelCommand extends ChangeCommand {
  @Parameters(paramLabel = "ID", description = "As redrives lists it.")
  private long id;

  @Override
  boolean reasonIsOptional() {
    return true;
  }

  @Override
  int run() throws IOException {
    Redrive redrive = triage().redrive(id);
    if (redrive.state().ended()) {
      screen().say("Nothing was changed: the redrive has already ended.");
    } else {
      screen()
          .say(
              "Redrive %d of %s has not yet reached %s of its %s."
                  .formatted(
                      id,
                      redrive.consumer(),
                      HumanFormat.number(redrive.pending()),
                      HumanFormat.deadLetters(redrive.total())));
      redrive = operator().cancel(id, confirm("Cancel it?"));
    }
    screen().blank();
    new RedriveReport(this).print(redrive);
    json(JsonViews.redrive(redrive));
    return ExitCode.OK;
  }
}
