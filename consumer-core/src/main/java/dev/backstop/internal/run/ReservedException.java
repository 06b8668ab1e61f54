package dev.backstop.internal.run;

/** Ends an attempt whose idempotency key turns out to be reserved by another payload. */
final class ReservedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  ReservedException() {
    super("another payload holds this message's idempotency key, so it makes no call");
  }
}
