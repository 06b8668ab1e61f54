package dev.backstop.cli;

import dev.backstop.triage.Action;
import dev.backstop.triage.Details;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    header = "Say whether a step in doubt happened.",
    description =
        "Ask the other system first. A redrive goes on after a step that happened, and calls one that did not again.",
    footer = {
      "  redrive-cli resolve 42 --step charge --not-happened --reason \"not at the PSP\"",
      "  redrive-cli resolve 42 --step charge --happened --result '\"rcpt-81\"' \\",
      "    --reason \"seen in the PSP's dashboard\""
    })
final class ResolveCommand extends ChangeCommand {
  @Parameters(paramLabel = "ID", description = "The dead letter.")
  private long id;

  @Option(
      names = "--step",
      paramLabel = "NAME",
      required = true,
      order = 1,
      description = "As show lists it.")
  private String step = "";

  @Option(names = "--happened", order = 2, description = "It happened.")
  private boolean happened;

  @Option(
      names = "--result",
      paramLabel = "JSON",
      order = 3,
      description = "What it returns to the handler, if anything.")
  private @Nullable String result;

  @Option(names = "--not-happened", order = 4, description = "It did not happen.")
  private boolean notHappened;

  @Override
  int run() throws IOException {
    if (happened == notHappened) {
      throw CommandErrors.invalid("Give exactly one of --happened and --not-happened.");
    }
    if (notHappened && result != null) {
      throw CommandErrors.invalid("A step that did not happen has no result. Leave out --result.");
    }
    String fingerprint = triage().fingerprint(id);
    Details details = triage().show(id);
    List<String> steps = details.steps().stream().map(Details.Step::name).toList();
    if (!steps.contains(step)) {
      throw CommandErrors.notFound(
          "Dead letter %d has no step '%s'. %s"
              .formatted(
                  id,
                  step,
                  steps.isEmpty()
                      ? "It has none, so there is nothing to resolve."
                      : "Use one of: " + String.join(", ", steps)));
    }
    screen()
        .say(
            "This records that step '%s' of dead letter %d %s"
                .formatted(
                    step,
                    id,
                    happened
                        ? "happened. A redrive will not call it."
                        : "did not happen. A redrive will call it again."));
    if (result != null && !details.steps().get(steps.indexOf(step)).inDoubt()) {
      warn("The step is not in doubt: this replaces its result, which show --payload prints.");
    }
    String reason = confirm("Go ahead?");
    if (happened) {
      operator(fingerprint).resolveHappened(id, step, result, reason);
    } else {
      operator(fingerprint).resolveNotHappened(id, step, reason);
    }
    changedOne(Action.RESOLVE, id, "Resolved.");
    return ExitCode.OK;
  }
}
