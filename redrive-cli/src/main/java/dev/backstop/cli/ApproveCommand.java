package dev.backstop.cli;

import static java.util.Objects.requireNonNull;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Risk;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Accept one risk of unsafe dead letters.",
    description = "Their other risks stay open. For a step in doubt, use resolve.",
    footer = "  redrive-cli approve --id 42 --accept overtaken --reason \"credits commute\"")
final class ApproveCommand extends BulkChangeCommand {
  @Option(
      names = "--accept",
      paramLabel = "RISK",
      required = true,
      completionCandidates = OptionValues.Risks.class,
      description = "One of ${COMPLETION-CANDIDATES}.")
  private @Nullable Risk risk;

  ApproveCommand() {
    super(Action.APPROVE);
  }

  @Override
  int run() throws IOException {
    if (risk == Risk.IN_DOUBT) {
      throw CommandErrors.refused(
          "A step in doubt cannot be approved. Find out whether it happened, then run redrive-cli resolve.");
    }
    return super.run();
  }

  @Override
  String explain(long affected) {
    return affected == 0
        ? "None of them has the open risk '%s'.".formatted(risk().label())
        : "For %s of them, this accepts the risk that %s. Nothing is replayed yet."
            .formatted(HumanFormat.number(affected), risk().description());
  }

  @Override
  long apply(Operator operator, Filter filter, String reason) {
    return operator.approve(filter, risk(), reason);
  }

  @Override
  String participle() {
    return "approved";
  }

  @Override
  Risk risk() {
    return requireNonNull(risk);
  }
}
