package dev.backstop.cli;

import dev.backstop.triage.Operator;
import picocli.CommandLine.Option;

/** Orders a replay that applies no message, and so needs no confirmation. */
abstract class UnaskedReplayCommand extends TriageCommand {
  @Option(names = "--wait", order = 20, description = "Wait for the end, and show the report.")
  boolean wait;

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      order = 80,
      description = "Why, for the audit trail.")
  private String reason = "";

  /** Scripts pass it to every command that changes something. */
  @Option(
      names = {"-y", "--yes"},
      hidden = true)
  boolean yes;

  final Operator operator() {
    return triage().as(shared().operator());
  }

  final String reason() {
    return reason.isBlank() ? ChangeCommand.NO_REASON : reason.strip();
  }
}
