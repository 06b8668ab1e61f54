package dev.backstop.spi;

/** Says that a message cannot share its transaction. It runs again in one of its own. */
public final class OwnTransactionException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** {@code what} names what needs the transaction, and quotes no data. */
  public OwnTransactionException(String what) {
    super(
        what
            + " needs a transaction of its own, so this one is rolled back and the message runs again",
        null,
        false,
        false);
  }
}
