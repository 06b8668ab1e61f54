package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import picocli.CommandLine.Command;

@Command(
    header = "Allow more redrives of dead letters that reached the cap.",
    footer = "  redrive-cli lift-cap --id 42 --reason \"the provider is back\"")
final class LiftCapCommand extends BulkChangeCommand {
  LiftCapCommand() {
    super(Action.LIFT_CAP);
  }

  @Override
  String explain(long affected) {
    return affected == 0
        ? "None of them has reached the cap on redrives."
        : "This gives %s of them as many redrives again.".formatted(HumanFormat.number(affected));
  }

  @Override
  long apply(Operator operator, Filter filter, String reason) {
    return operator.liftCap(filter, reason);
  }

  @Override
  String participle() {
    return "may be redriven again";
  }
}
