package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.Action;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    header = "Rename a consumer, or retire one.",
    description =
        "Its instances must be stopped. A rename keeps its inbox, its stored messages and the keys of its calls.",
    footer = {
      "  redrive-cli consumer rename ledger bookkeeping --reason \"new team name\"",
      "  redrive-cli consumer retire invoices --reason \"replaced by billing\""
    })
final class ConsumerCommand extends ChangeCommand {
  @Parameters(paramLabel = "WORD", arity = "0..*", description = "rename OLD NEW, or retire NAME.")
  private List<String> words = new ArrayList<>();

  @Override
  int run() throws IOException {
    if (words.size() == 3 && words.get(0).equals("rename")) {
      rename(words.get(1), words.get(2));
    } else if (words.size() == 2 && words.get(0).equals("retire")) {
      retire(words.get(1));
    } else {
      throw CommandErrors.invalid("Write consumer rename OLD NEW, or consumer retire NAME.");
    }
    return ExitCode.OK;
  }

  private void rename(String from, String to) throws IOException {
    screen()
        .say(
            "This renames %s to %s, with its inbox, its stored messages and the keys of its calls. No consumer can start as %s afterwards."
                .formatted(from, to, from));
    operator().rename(from, to, confirm("Go ahead?"));
    screen().blank();
    done(Action.RENAME, 1, "Renamed. Start it as " + to + ".");
    warn(
        "On Kafka, keep its group. If it sets no group id, the group was its name, so set the id to %s. A new group reads the topics again, and applies once more what is older than the retention."
            .formatted(from));
  }

  private void retire(String name) throws IOException {
    screen()
        .say(
            "This takes %s out of status, check and the metrics, and deletes what has passed its retention. Starting it again brings it back."
                .formatted(name));
    long pruned = operator().retire(name, confirm("Go ahead?"));
    screen().blank();
    done(
        Action.RETIRE,
        1,
        "Retired, and %s deleted. Run this again after its retention to delete the rest."
            .formatted(HumanFormat.count(pruned, "row")));
  }
}
