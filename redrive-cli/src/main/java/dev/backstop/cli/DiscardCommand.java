package dev.backstop.cli;

import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import picocli.CommandLine.Command;

@Command(
    header = "Delete dead letters that must never be applied.",
    footer = {
      "  redrive-cli export --cause 3fa9c1d2 --output kept.jsonl",
      "  redrive-cli discard --cause 3fa9c1d2 --reason \"test traffic\""
    })
final class DiscardCommand extends BulkChangeCommand {
  DiscardCommand() {
    super(Action.DISCARD);
  }

  @Override
  String explain(long affected) {
    return "This deletes them for good. They are never applied, even if they are delivered again.";
  }

  @Override
  long apply(Operator operator, Filter filter, String reason) {
    return operator.discard(filter, reason);
  }

  @Override
  String participle() {
    return "discarded";
  }

  @Override
  boolean leadsToRedrive() {
    return false;
  }
}
