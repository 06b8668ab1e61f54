package dev.backstop.triage;

import dev.backstop.spi.Labels;

/** What a {@link Reconciliation} finds of one record. A copy stands as its original does. */
public enum Standing {
  /** Its writes have committed. */
  DONE,
  /** It is stored, and waits to run. */
  PARKED,
  /** It is a dead letter. */
  DEAD,
  /** It was discarded or erased. */
  DISCARDED,
  /** It was too old to run. */
  EXPIRED,
  /** Its decoder or its handler did not want it. */
  IGNORED,
  /** It lies past the group's offset, so the consumer will still get it. */
  PENDING,
  /**
   * The store has no trace of it, but it is older than the retention, or it cannot be decoded and
   * another version may have applied it.
   */
  UNVERIFIABLE,
  /** The group's offset has passed it, and the store has no trace of it. */
  MISSING;

  /** The spelling used in SQL and the CLI, such as {@code missing}. */
  public String label() {
    return Labels.of(this);
  }
}
