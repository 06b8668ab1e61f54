package dev.backstop.cli;

import dev.backstop.triage.TriageException;
import dev.backstop.triage.TriageException.Problem;
import java.util.function.Supplier;

/** Makes the failures that a command reports in one line. */
final class CommandErrors {
  private CommandErrors() {}

  static TriageException invalid(String message) {
    return new TriageException(Problem.INVALID, message);
  }

  static TriageException notFound(String message) {
    return new TriageException(Problem.NOT_FOUND, message);
  }

  static TriageException refused(String message) {
    return new TriageException(Problem.REFUSED, message);
  }

  /** Runs a builder, and reports a setting that it refuses as bad input. */
  static <T> T invalidIfRefused(Supplier<T> builder) {
    try {
      return builder.get();
    } catch (IllegalArgumentException e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
  }
}
