package dev.backstop.internal.policy;

/** Carries an HTTP status as the cause of whichever exception it became. */
public final class HttpAnswer extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  /** Its message is free of the request's data, so it can name a cause. */
  public HttpAnswer(int status) {
    super("HTTP " + status);
    this.status = status;
  }

  /** The status. */
  public int status() {
    return status;
  }
}
