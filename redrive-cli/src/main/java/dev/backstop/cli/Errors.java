package dev.backstop.cli;

import dev.backstop.triage.TriageException;
import dev.backstop.triage.TriageException.Problem;

/** Makes the failures that a command reports in one line. */
final class Errors {
  private Errors() {}

  static TriageException invalid(String message) {
    return new TriageException(Problem.INVALID, message);
  }

  static TriageException notFound(String message) {
    return new TriageException(Problem.NOT_FOUND, message);
  }

  static TriageException refused(String message) {
    return new TriageException(Problem.REFUSED, message);
  }
}
