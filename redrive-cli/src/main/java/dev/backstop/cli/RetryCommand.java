package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.Action;
import dev.backstop.triage.ParkedTally;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    header = "Make parked messages due now, as after a fix.",
    description = "Each key keeps its order. A try that fails spends an attempt as usual.",
    footer = {
      "  redrive-cli retry --cause 3fa9c1d2",
      "  redrive-cli retry --consumer ledger --reason \"4.2.1 is deployed\""
    })
final class RetryCommand extends ParkedChangeCommand {
  RetryCommand() {
    super(Action.RETRY);
  }

  @Override
  boolean reasonIsOptional() {
    return true;
  }

  @Override
  void change(ParkedTally tally) throws IOException {
    if (tally.awaitingRetry() == 0) {
      done(
          Action.RETRY,
          0,
          "None of them waits for a retry: each is due already, or held behind another.");
    } else {
      screen()
          .say(
              "This makes due the %s that wait for a retry. Each key keeps its order."
                  .formatted(HumanFormat.number(tally.awaitingRetry())));
      long due = operator().retry(tally.filter(), confirm("Go ahead?"));
      screen().blank();
      done(Action.RETRY, due, ParkedText.count(due) + " made due.");
    }
    next("To see what still waits", "list --parked", filters.words());
  }
}
