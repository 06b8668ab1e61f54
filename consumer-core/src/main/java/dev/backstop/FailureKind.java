package dev.backstop;

import dev.backstop.spi.Labels;

/** Why an attempt failed, which decides whether it is retried and what a redrive needs. */
public enum FailureKind {
  /** Likely to pass by itself: retried, and safe to redrive. */
  TRANSIENT,
  /** An exception that nothing classified: retried, then needs a fix. */
  UNEXPECTED,
  /** Retrying cannot help: dead-lettered at once, and needs a fix. */
  PERMANENT,
  /** The payload or its idempotency key could not be read. */
  UNDECODABLE,
  /** Another payload was already settled under the same idempotency key. */
  CONFLICT,
  /** The JVM died twice while running this message alone. */
  CRASH,
  /** An at-most-once step may or may not have happened. */
  IN_DOUBT,
  /** Read from another tool's dead-letter queue. */
  IMPORTED;

  private final String label = Labels.of(this);

  /** The spelling used in SQL, metrics and the CLI, such as {@code in-doubt}. */
  public String label() {
    return label;
  }

  /**
   * The kind with this label.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static FailureKind ofLabel(String label) {
    return Labels.parse(FailureKind.class, "kind", label);
  }
}
