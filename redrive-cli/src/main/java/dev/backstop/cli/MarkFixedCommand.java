package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import picocli.CommandLine.Command;

@Command(
    header = "Say that what made dead letters fail is fixed.",
    description = "Those that only needed a fix become safe. Later failures are not covered.",
    footer = "  redrive-cli mark-fixed --cause 3fa9c1d2 --reason \"fixed in 4.2.1\"")
final class MarkFixedCommand extends BulkChangeCommand {
  MarkFixedCommand() {
    super(Action.MARK_FIXED);
  }

  @Override
  String explain(long affected) {
    return affected == 0
        ? "None of them waits for a fix."
        : "This marks %s of them fixed. Unsafe ones stay unsafe, and nothing is replayed yet."
            .formatted(HumanFormat.number(affected));
  }

  @Override
  long apply(Operator operator, Filter filter, String reason) {
    return operator.markFixed(filter, reason);
  }

  @Override
  String participle() {
    return "marked fixed";
  }
}
