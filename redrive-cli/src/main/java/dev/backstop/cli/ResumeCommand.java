package dev.backstop.cli;

import dev.backstop.triage.Action;
import dev.backstop.triage.ConsumerStatus;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Let a paused consumer go on.",
    footer = "  redrive-cli resume --consumer ledger --reason \"4.2.1 is deployed\"")
final class ResumeCommand extends ChangeCommand {
  @Option(names = "--consumer", paramLabel = "NAME", required = true, description = "The consumer.")
  private String consumer = "";

  @Override
  boolean reasonIsOptional() {
    return true;
  }

  @Override
  int run() throws IOException {
    String fingerprint = triage().fingerprintOfPause(consumer);
    ConsumerStatus status =
        onlyConsumer(consumer, triage().status(), ConsumerStatus::consumer).get(0);
    String paused =
        status.pausedBecause() != null ? status.pausedBecause() : status.intakePausedBecause();
    if (paused == null) {
      done(Action.RESUME, 0, "Nothing was changed: no operator has paused " + consumer + ".");
    } else {
      screen().say(consumer + " was paused: " + paused);
      operator(fingerprint).resume(consumer, confirm("Resume it?"));
      screen().blank();
      done(Action.RESUME, 1, "Resumed. Its instances notice within a few seconds.");
    }
    next("To see how it is doing", "status");
    return ExitCode.OK;
  }
}
