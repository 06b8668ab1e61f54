package dev.backstop;

import org.jspecify.annotations.Nullable;

/** Backstop cannot start or go on. The message names the cause and the remedy. */
public class BackstopException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** A failure with no underlying exception. */
  public BackstopException(String message) {
    super(message);
  }

  /** A failure that {@code cause} led to. */
  public BackstopException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
