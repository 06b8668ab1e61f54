package dev.backstop.triage;

import dev.backstop.BackstopException;
import org.jspecify.annotations.Nullable;

/** A triage call failed. The message is one line that names the cause and the remedy. */
public final class TriageException extends BackstopException {
  private static final long serialVersionUID = 1;

  /** What went wrong, for choosing an exit code or an HTTP status. */
  public enum Problem {
    /** An argument or a line of a file makes no sense. */
    INVALID,
    /** There is no such consumer, dead letter, step or redrive. */
    NOT_FOUND,
    /** It is not allowed now, or not for this database role. */
    REFUSED,
    /** The store cannot be reached, or is too busy. A change may or may not have been made. */
    UNAVAILABLE
  }

  private final Problem problem;

  /** A failure with no underlying exception. */
  public TriageException(Problem problem, String message) {
    this(problem, message, null);
  }

  /** A failure that {@code cause} led to. */
  public TriageException(Problem problem, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.problem = problem;
  }

  /** What went wrong. */
  public Problem problem() {
    return problem;
  }
}
