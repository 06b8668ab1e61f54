package dev.backstop.internal.effects;

/** Divides one call's totalTimeout among its waits and tries. */
final class CallTimeouts {
  private final DependencySettings settings;
  private final long startedAt = System.nanoTime();

  CallTimeouts(DependencySettings settings) {
    this.settings = settings;
  }

  long nanosLeft() {
    return settings.totalTimeout().toNanos() - (System.nanoTime() - startedAt);
  }

  /** How long to wait for a place in a bulkhead. At least as long is left for the try. */
  long nanosForBulkhead() {
    return Math.min(settings.maxWait().toNanos(), nanosLeft() / 2);
  }

  /** How long a try that starts now may take. */
  long nanosForTry() {
    return Math.min(settings.timeout().toNanos(), nanosLeft());
  }
}
