package dev.backstop.internal.effects;

import java.util.UUID;

/** The running attempt, as its effects see it. */
public interface Caller extends StepLookups.Subject {
  /** Which calls it may make. */
  CallRules callRules();

  /** What the keys of its calls derive from, and where its at-most-once steps are recorded. */
  UUID effectsHash();

  /** What a dependency's breaker knows its calls by, so that their failures count once. */
  UUID failureHash();

  /** Identifies the message itself. */
  UUID originHash();

  /** Whether the handler is still running, within its time and not poisoned. Thread-safe. */
  boolean isOpen();

  /** Fails the attempt, even if the handler swallows the exception. The first one counts. */
  <E extends Throwable> E poison(E failure);
}
