package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.Action;
import dev.backstop.triage.ConsumerStatus;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Make every instance of a consumer stop running messages.",
    footer = "  redrive-cli pause --consumer ledger --reason \"4.2.0 books twice\"")
final class PauseCommand extends ChangeCommand {
  @Option(names = "--consumer", paramLabel = "NAME", required = true, description = "The consumer.")
  private String consumer = "";

  @Option(
      names = "--intake",
      description = "Stop only the broker's messages. Retries and redrives go on.")
  private boolean intake;

  @Override
  int run() throws IOException {
    String fingerprint = triage().fingerprintOfPause(consumer);
    ConsumerStatus status =
        onlyConsumer(consumer, triage().status(), ConsumerStatus::consumer).get(0);
    screen()
        .say(
            "This pauses %s (%s) until it is resumed, even across restarts. New messages wait at the broker. Retries and redrives %s."
                .formatted(
                    intake ? "the intake of " + consumer : consumer,
                    HumanFormat.count(status.instances().size(), "live instance"),
                    intake ? "go on" : "wait too"));
    if (intake) {
      operator(fingerprint).pauseIntake(consumer, confirm("Go ahead?"));
    } else {
      operator(fingerprint).pause(consumer, confirm("Go ahead?"));
    }
    screen().blank();
    done(Action.PAUSE, 1, "Paused. Its instances notice within a few seconds.");
    next("To let it go on", "resume", Text.option("--consumer", consumer));
    return ExitCode.OK;
  }
}
