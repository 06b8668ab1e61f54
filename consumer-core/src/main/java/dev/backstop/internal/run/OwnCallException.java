package dev.backstop.internal.run;

/**
 * Ends a batch or a shared transaction in which one message was to make a call of its own. That
 * call could not be taken back if another message then failed, and would be repeated or made out of
 * order.
 */
final class OwnCallException extends RuntimeException {
  private static final long serialVersionUID = 1;

  OwnCallException() {
    super(
        "a message makes its calls in an attempt of its own, so this one is rolled back and runs again",
        null,
        false,
        false);
  }
}
