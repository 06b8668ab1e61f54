package dev.backstop.spi;

import dev.backstop.BackstopException;
import org.jspecify.annotations.Nullable;

/** The store cannot be used now. A commit that ends this way may or may not have happened. */
public sealed class StoreUnavailableException extends BackstopException
    permits StoreRefusedException {
  private static final long serialVersionUID = 1;

  /** The message must be free of payloads and passwords. */
  public StoreUnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
