package dev.backstop;

/** Says that retrying cannot help: the message becomes a dead letter at once. */
public class PermanentException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The reason is shown to whoever triages the dead letter. */
  public PermanentException(String reason) {
    super(reason);
  }

  /** The reason is shown to whoever triages the dead letter. */
  public PermanentException(String reason, Throwable cause) {
    super(reason, cause);
  }
}
