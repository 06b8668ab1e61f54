package dev.backstop.internal.effects;

import java.util.UUID;

/** The running attempt, as its effects see it. */
public interface Caller {
  /** What the keys of its steps and the ids of its published messages derive from. */
  UUID inboxHash();

  /** Where its at-most-once steps are recorded: they stay put if its identity changes. */
  UUID journalHash();

  /** Identifies the message itself. */
  UUID originHash();

  /** Whether the handler is still running, within its time and not poisoned. Thread-safe. */
  boolean isOpen();

  /** Fails the attempt, even if the handler swallows the exception. The first one counts. */
  <E extends Throwable> E poison(E failure);
}
