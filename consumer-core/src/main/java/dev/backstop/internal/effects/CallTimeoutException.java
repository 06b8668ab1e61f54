package dev.backstop.internal.effects;

import dev.backstop.TransientException;

/** A try did not end in time. Its own type gives timeouts a cause of their own. */
final class CallTimeoutException extends TransientException {
  private static final long serialVersionUID = 1;

  CallTimeoutException(String reason) {
    super(reason);
  }
}
