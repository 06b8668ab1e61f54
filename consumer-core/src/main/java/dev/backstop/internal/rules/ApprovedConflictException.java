package dev.backstop.internal.rules;

import dev.backstop.PermanentException;

/** Fails a message that cannot be reprocessed. Its name is all that an operator reads of that. */
final class ApprovedConflictException extends PermanentException {
  private static final long serialVersionUID = 1;

  ApprovedConflictException() {
    super("it was applied as an approved conflict, which cannot be reprocessed");
  }
}
