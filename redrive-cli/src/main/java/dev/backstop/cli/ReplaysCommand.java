package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.ReplayWords;
import dev.backstop.cli.text.Table;
import dev.backstop.triage.Redrive;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
    header = "List replays of every kind, or follow one and see its report.",
    description = "A replay is a redrive, a rehearsal, a reconciliation or a reprocess.",
    footer = {
      "  redrive-cli replays",
      "  redrive-cli replays 7 --wait",
      "  redrive-cli replays 7 --unprocessed --json"
    })
final class ReplaysCommand extends ReplayListCommand {
  ReplaysCommand() {
    super("replay");
  }

  @Override
  List<Redrive> list(@Nullable String consumer, int limit) {
    return triage().replays(consumer, limit);
  }

  @Override
  Table<Redrive> table(List<Redrive> replays) {
    return new Table<>(replays)
        .right("ID", replay -> Long.toString(replay.id()))
        .text("KIND", replay -> replay.kind().label())
        .prose("CONSUMER", Redrive::consumer)
        .prose("VERSION", replay -> Objects.toString(replay.version(), ""))
        .optional(3)
        .text("STATE", replay -> replay.state().label())
        .styled(ReplayListCommand::styleOfState)
        .right("STARTED", replay -> HumanFormat.ago(replay.startedAt()))
        .optional(2)
        .prose("BY", Redrive::operator)
        .optional(1)
        .prose("RESULT", ReplayWords::result)
        .prose("REASON", Redrive::reason)
        .optional(4);
  }
}
