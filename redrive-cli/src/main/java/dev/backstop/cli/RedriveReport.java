package dev.backstop.cli;

import dev.backstop.triage.Redrive;

/** Says how a redrive went. */
final class RedriveReport extends ReplayReport {
  RedriveReport(TriageCommand command, Redrive redrive) {
    super(command, redrive);
  }

  @Override
  void printResults() {
    printCount(replay.processed(), "processed");
    printCount(replay.failed(), "failed again");
    printCount(replay.skipped(), "skipped");
    if (replay.inFlight() > 0) {
      printCount(replay.inFlight(), "in flight, or waiting for a retry");
    }
    if (replay.pending() > 0) {
      printCount(
          replay.pending(),
          replay.state().ended() ? "not reached: still dead letters, untouched" : "to go");
    }
    printFirstUnprocessed();
  }

  @Override
  void advise() {
    command.next(
        replay.failed() > 0 ? "To see why they failed" : "To see what is left",
        "causes",
        consumerOption());
  }
}
