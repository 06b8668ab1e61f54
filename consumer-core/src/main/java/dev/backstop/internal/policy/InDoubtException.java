package dev.backstop.internal.policy;

import org.jspecify.annotations.Nullable;

/** An at-most-once step may or may not have happened, and only a person can say which. */
public final class InDoubtException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The reason names the step. */
  public InDoubtException(String reason, @Nullable Throwable cause) {
    super(reason, cause);
  }
}
