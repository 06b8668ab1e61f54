package dev.backstop.spi;

/** The database refused a handler's queued write. Nothing was written. */
public final class WriteFailedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String statement;

  /** The statement is empty where it is not known, as with a deferred constraint. */
  public WriteFailedException(String statement, Exception cause) {
    super(cause.getMessage(), cause);
    this.statement = statement;
  }

  /** The SQL that failed, without its arguments. */
  public String statement() {
    return statement;
  }
}
