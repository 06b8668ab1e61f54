package dev.backstop.internal.policy;

/** Carries an HTTP status as the cause of whichever exception it became. */
public final class HttpAnswer extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final boolean redirected;

  /**
   * Its message is free of the request's data, so it can name a cause.
   *
   * @param redirected whether it answers a later request than the one that the caller made
   */
  public HttpAnswer(int status, boolean redirected) {
    super("HTTP " + status);
    this.status = status;
    this.redirected = redirected;
  }

  /** Whether the same request may succeed later. */
  public static boolean isTransient(int status) {
    return status == 408 || status == 429 || status / 100 == 5;
  }

  /** Whether the caller's credentials are at fault, and not its request. */
  public static boolean refusesCredentials(int status) {
    return status == 401 || status == 403;
  }

  /** The status. */
  public int status() {
    return status;
  }

  /** Whether it answers a later request than the one that the caller made. */
  public boolean redirected() {
    return redirected;
  }
}
