package dev.backstop.internal.policy;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Parks a message without spending an attempt: what it needs is away, and it is not to blame. */
public final class WaitException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Duration after;

  /** The message runs again after exactly this delay, so the caller adds the jitter. */
  public WaitException(String reason, Duration after) {
    this(reason, after, null);
  }

  /** The same, for a failure that {@code cause} led to. */
  public WaitException(String reason, Duration after, @Nullable Throwable cause) {
    super(reason, cause);
    this.after = after;
  }

  /** When to run again. */
  public Duration after() {
    return after;
  }
}
