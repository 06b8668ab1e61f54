package dev.backstop.cli;

import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import picocli.CommandLine.Command;

@Command(
    header = "Delete dead letters with all their personal data.",
    description = "The reason you give stays in the audit trail, so keep personal data out of it.",
    footer = "  redrive-cli erase --key customer-17 --reason \"erasure request 2291\"")
final class EraseCommand extends BulkChangeCommand {
  EraseCommand() {
    super(Action.ERASE);
  }

  @Override
  String explain(long affected) {
    return "This deletes them for good, with their edits, reasons, step results and unsent copies. No import brings them back.";
  }

  @Override
  long apply(Operator operator, Filter filter, String reason) {
    return operator.erase(filter, reason);
  }

  @Override
  String participle() {
    return "erased";
  }

  @Override
  boolean leadsToRedrive() {
    return false;
  }
}
