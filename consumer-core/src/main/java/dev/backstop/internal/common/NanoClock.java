package dev.backstop.internal.common;

import java.time.Duration;

/** Measures time that passes within this process. Stored times come from the database's clock. */
@FunctionalInterface
public interface NanoClock {
  /** The JVM's. */
  NanoClock SYSTEM = System::nanoTime;

  /** A reading in nanoseconds, which means something only beside another. */
  long now();

  /** The time that has passed since a reading. */
  default Duration since(long reading) {
    return Duration.ofNanos(now() - reading);
  }
}
