package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Table;
import dev.backstop.triage.Redrive;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
    aliases = "runs",
    header = "List redrives, or follow one.",
    footer = {
      "  redrive-cli redrives",
      "  redrive-cli redrives 7 --wait",
      "  redrive-cli redrives 7 --unprocessed --json"
    })
final class RedrivesCommand extends ReplayListCommand {
  RedrivesCommand() {
    super("redrive");
  }

  @Override
  List<Redrive> list(@Nullable String consumer, int limit) {
    return triage().redrives(consumer, limit);
  }

  @Override
  Table<Redrive> table(List<Redrive> redrives) {
    return new Table<>(redrives)
        .right("ID", redrive -> Long.toString(redrive.id()))
        .prose("CONSUMER", Redrive::consumer)
        .text("STATE", redrive -> redrive.state().label())
        .styled(ReplayListCommand::styleOfState)
        .right("STARTED", redrive -> HumanFormat.ago(redrive.startedAt()))
        .number("TOTAL", Redrive::total)
        .number("PROCESSED", Redrive::processed)
        .number("FAILED", Redrive::failed)
        .number("SKIPPED", Redrive::skipped)
        .optional(1)
        .prose("BY", Redrive::operator)
        .optional(2)
        .prose("REASON", Redrive::reason)
        .optional(3);
  }
}
