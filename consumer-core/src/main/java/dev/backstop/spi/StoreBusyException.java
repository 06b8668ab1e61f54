package dev.backstop.spi;

import dev.backstop.BackstopException;
import org.jspecify.annotations.Nullable;

/** A lock or a connection did not come free in time. Nothing was written. */
public final class StoreBusyException extends BackstopException {
  private static final long serialVersionUID = 1;

  /** The message must be free of payloads and passwords. */
  public StoreBusyException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
