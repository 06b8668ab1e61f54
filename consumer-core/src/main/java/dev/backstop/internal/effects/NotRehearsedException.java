package dev.backstop.internal.effects;

/** Ends a rehearsal's attempt that has come to a call which it must not make. */
public final class NotRehearsedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The reason is a clause about the dead letter, with nothing from its message. */
  NotRehearsedException(String reason) {
    super(reason, null, false, false);
  }
}
