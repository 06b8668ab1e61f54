package dev.backstop.cli;

import dev.backstop.cli.text.Words;
import dev.backstop.triage.Redrive;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    header = "End a redrive.",
    description = "Messages in flight still run. The rest stay dead letters.",
    footer = "  redrive-cli cancel 7 --reason \"too much load on the ledger\"")
final class CancelCommand extends ChangeCommand {
  @Parameters(paramLabel = "RUN", description = "As runs lists it.")
  private long id;

  @Override
  boolean reasonIsOptional() {
    return true;
  }

  @Override
  int run() throws IOException {
    Redrive run = triage().redrive(id);
    if (run.state().ended()) {
      screen().say("Nothing was changed: the run has already ended.");
    } else {
      screen()
          .say(
              "Run %d of %s has not yet reached %s of its %s."
                  .formatted(
                      id,
                      run.consumer(),
                      Words.number(run.pending()),
                      Words.deadLetters(run.total())));
      run = operator().cancel(id, confirm("Cancel it?"));
    }
    screen().blank();
    new RunReport(this).print(run);
    json(JsonViews.run(run));
    return ExitCode.OK;
  }
}
