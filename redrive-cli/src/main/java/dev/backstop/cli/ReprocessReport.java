package dev.backstop.cli;

import dev.backstop.cli.text.ReplayWords;
import dev.backstop.triage.Redrive;
import org.jspecify.annotations.Nullable;

/** Says how a reprocess went, and whether it has left keys on older messages. */
final class ReprocessReport extends ReplayReport {
  /** The command that orders the same again, if this command ordered it and so knows how. */
  private final @Nullable String again;

  ReprocessReport(TriageCommand command, Redrive reprocess, @Nullable String again) {
    super(command, reprocess);
    this.again = again;
  }

  @Override
  void printResults() {
    printCount(replay.processed(), "reprocessed");
    printCount(replay.failed(), "failed");
    printCount(replay.skipped(), "skipped");
    if (replay.inFlight() > 0) {
      printCount(replay.inFlight(), "in flight");
    }
    if (replay.pending() > 0) {
      printCount(
          replay.pending(), (replay.state().ended() ? "not reached" : "to go") + ", by estimate");
    }
    printFirstUnprocessed();
  }

  @Override
  void advise() {
    if (exitCode() == ExitCode.OK) {
      return;
    }
    screen().blank();
    command.warn(
        ReplayWords.endedEarly(replay) ? ReplayWords.LEFT_ON_OLDER : ReplayWords.FAILED_ON_OLDER);
    command.next("To run it again", again != null ? again : againFromFilter());
  }

  /** The filter leaves the key out, since it may be personal data. */
  private String againFromFilter() {
    return "reprocess %s --since %s%s%s --wait"
        .formatted(
            consumerOption(),
            ReplayWords.filterValue(replay, "since").orElse("TIME"),
            ReplayWords.filterValue(replay, "key").isPresent() ? " --key KEY" : "",
            ReplayWords.publishes(replay) ? " --publish" : "");
  }
}
