package dev.backstop.spi;

import dev.backstop.BackstopException;
import org.jspecify.annotations.Nullable;

/** The store cannot be used now. A commit that ends this way may or may not have happened. */
public class StoreUnavailableException extends BackstopException {
  private static final long serialVersionUID = 1;

  private final boolean partial;

  /** The message must be free of payloads and passwords. */
  public StoreUnavailableException(String message, @Nullable Throwable cause) {
    this(message, cause, false);
  }

  /** See {@link #isPartial()}. */
  public StoreUnavailableException(String message, @Nullable Throwable cause, boolean partial) {
    super(message, cause);
    this.partial = partial;
  }

  /** Whether other calls may succeed while this one goes on failing, as on a full disk. */
  public boolean isPartial() {
    return partial;
  }
}
