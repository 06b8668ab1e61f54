package dev.backstop.internal.policy;

/**
 * Fails a message that is being reprocessed, and has come to a step that it has no record of. Its
 * name is all that an operator reads of the failure.
 */
public final class UnrecordedStepException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** For a step at the dependency with this name. */
  public UnrecordedStepException(String dependency) {
    super(
        "an at-most-once step at %s has no record, and a reprocess takes no new step"
            .formatted(dependency));
  }
}
