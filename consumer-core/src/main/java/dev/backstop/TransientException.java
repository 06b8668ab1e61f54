package dev.backstop;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says that the same message may succeed later. Once out of attempts, it is safe to redrive. */
public class TransientException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final @Nullable Duration retryAfter;

  /** Retries by the consumer's policy. */
  public TransientException(String reason) {
    super(reason);
    this.retryAfter = null;
  }

  /** Retries by the consumer's policy. */
  public TransientException(String reason, Throwable cause) {
    super(reason, cause);
    this.retryAfter = null;
  }

  /** Retries no sooner than {@code retryAfter}, which is capped by the consumer's giveUpAfter. */
  public TransientException(String reason, Duration retryAfter) {
    super(reason);
    this.retryAfter = retryAfter;
  }

  /** The least time to wait before the next attempt. */
  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }
}
