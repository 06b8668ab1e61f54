package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import picocli.CommandLine.Command;

@Command(
    header = "Take back mark-fixed, when the fix is not there after all.",
    description = "An edited dead letter keeps its payload, but needs a fix again too.",
    footer = "  redrive-cli withdraw-fix --cause 3fa9c1d2 --reason \"4.2.1 was rolled back\"")
final class WithdrawFixCommand extends BulkChangeCommand {
  WithdrawFixCommand() {
    super(Action.WITHDRAW_FIX);
  }

  @Override
  String explain(long affected) {
    return affected == 0
        ? "None of them was marked fixed or edited."
        : "This makes %s need a fix again, counting any that are parked in a redrive. It skips all that no instance has taken yet."
            .formatted(HumanFormat.count(affected, "message"));
  }

  @Override
  long apply(Operator operator, Filter filter, String reason) {
    return operator.withdrawFix(filter, reason);
  }

  @Override
  String participle() {
    return "will wait for a fix again";
  }

  @Override
  boolean leadsToRedrive() {
    return false;
  }
}
