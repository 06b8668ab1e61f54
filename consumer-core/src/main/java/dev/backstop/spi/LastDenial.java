package dev.backstop.spi;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a {@link Sender} keeps for {@link Sender#accessDenied}. Thread-safe. */
public final class LastDenial {
  /**
   * Several retries of the relay. After that, another instance must have taken the sending over.
   */
  private static final Duration LIFETIME = Duration.ofMinutes(1);

  private final long lifetimeNanos;
  private volatile @Nullable String reason;
  private volatile long deniedAt;

  /** For a sender whose sends take at most this long. */
  public LastDenial(Duration sendTimeout) {
    lifetimeNanos = LIFETIME.plus(sendTimeout).toNanos();
  }

  /** Notes that the broker has just turned the sender away. */
  public void set(String reason) {
    deniedAt = System.nanoTime();
    this.reason = reason;
  }

  /** Notes that the broker has let the sender in. */
  public void clear() {
    reason = null;
  }

  /** Why the broker turned the sender away, unless that has been cleared or is too long ago. */
  public Optional<String> reason() {
    return Optional.ofNullable(reason)
        .filter(unused -> System.nanoTime() - deniedAt < lifetimeNanos);
  }
}
