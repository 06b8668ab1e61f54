package dev.backstop.cli;

import dev.backstop.cli.text.JsonObject;
import dev.backstop.cli.text.ReplayWords;
import dev.backstop.cli.text.Table;
import dev.backstop.triage.Page;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Unprocessed;
import java.util.Objects;

/** Lists the messages that a replay did not process. */
final class UnprocessedList {
  private UnprocessedList() {}

  static void print(TriageCommand command, Redrive replay, Page<Unprocessed> page) {
    if (page.items().isEmpty()) {
      command
          .screen()
          .say("No failed or skipped message is on record. The list is kept for one retention.");
      return;
    }
    Table<Unprocessed> table = new Table<>(page.items());
    if (replay.kind() == Redrive.Kind.REPROCESS) {
      table.text("ORIGIN", message -> String.valueOf(message.origin()));
    } else {
      table.right("ID", message -> Long.toString(message.id()));
    }
    command
        .screen()
        .table(
            table
                .text("RESULT", message -> ReplayWords.result(replay.kind(), message))
                .prose("REASON", Unprocessed::reason));
    page.next()
        .ifPresent(
            last ->
                command.next(
                    "For more", ReplayWatch.show(replay), "--unprocessed", "--after " + last));
  }

  static JsonObject json(Unprocessed message) {
    return new JsonObject()
        .put("id", message.id())
        .put("result", message.result().label())
        .put("reason", message.reason())
        .put("origin", Objects.toString(message.origin(), null));
  }
}
