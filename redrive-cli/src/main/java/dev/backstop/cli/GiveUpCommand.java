package dev.backstop.cli;

import dev.backstop.cli.text.Cautions;
import dev.backstop.cli.text.Style;
import dev.backstop.triage.Action;
import dev.backstop.triage.ParkedTally;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    header = "Make dead letters of parked messages.",
    description = "For a message that will not succeed, and holds its key meanwhile.",
    footer = "  redrive-cli give-up --id 42 --reason \"the account is closed\"")
final class GiveUpCommand extends ParkedChangeCommand {
  GiveUpCommand() {
    super(Action.GIVE_UP);
  }

  @Override
  void change(ParkedTally tally) throws IOException {
    screen()
        .say(
            "This makes them dead letters, which run only if they are redriven. Later messages of"
                + " their keys then overtake them, unless the consumer's ordering is key-blocking.");
    screen().say(Style.CAUTION, Cautions.MAY_RUN_FIRST);
    long changed = operator().giveUp(tally.filter(), confirm("Go ahead?"));
    screen().blank();
    if (changed < tally.total()) {
      warn(Cautions.ranMeanwhile(tally.total() - changed));
    }
    done(Action.GIVE_UP, changed, ParkedText.count(changed) + " given up.");
    next("To see the dead letters", "causes");
  }
}
