package dev.backstop.spi;

/**
 * The database answers, and refuses a statement of Backstop's own: a right is missing, say. That is
 * no outage, and waiting may not help. Nothing was written. A caller that has no other way on
 * treats the store as unavailable.
 */
public final class StoreRefusedException extends StoreUnavailableException {
  private static final long serialVersionUID = 1;

  /** The message must be free of payloads and passwords. */
  public StoreRefusedException(String message, Throwable cause) {
    super(message, cause, true);
  }
}
