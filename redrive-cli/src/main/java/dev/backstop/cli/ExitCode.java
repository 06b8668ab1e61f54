package dev.backstop.cli;

import dev.backstop.triage.TriageException;

/** The exit codes. {@code check} has its own, which are those of Nagios. */
final class ExitCode {
  static final int OK = 0;
  static final int REDRIVE_INCOMPLETE = 1;
  static final int INVALID = 2;
  static final int NOT_FOUND = 3;
  static final int REFUSED = 4;
  static final int UNAVAILABLE = 5;
  static final int BUG = 70;

  /** What a shell reports for a process that SIGPIPE ended. */
  static final int OUTPUT_CLOSED = 141;

  private ExitCode() {}

  static int of(TriageException.Problem problem) {
    return switch (problem) {
      case INVALID -> INVALID;
      case NOT_FOUND -> NOT_FOUND;
      case REFUSED -> REFUSED;
      case UNAVAILABLE -> UNAVAILABLE;
    };
  }
}
