package dev.backstop.triage;

import dev.backstop.spi.Labels;

/** What makes a dead letter unsafe. */
public enum Risk {
  /** An at-most-once step may or may not have happened. */
  IN_DOUBT("an at-most-once step may or may not have happened"),
  /** A later message of its key was applied. */
  OVERTAKEN("a later message of its key was applied, and this one could undo it"),
  /** Another payload was settled under its idempotency key. */
  CONFLICT("another payload was already settled under its idempotency key"),
  /** It is older than the consumer's replay window. */
  STALE("it is older than the consumer's replay window"),
  /** It came from a file or another tool. */
  IMPORTED("it was imported, so what became of it elsewhere is unknown"),
  /** The consumer's replay rule objects. */
  RULE("the consumer's replay rule objects");

  private final String description;

  Risk(String description) {
    this.description = description;
  }

  /** The risk in words, as a clause about one dead letter. */
  public String description() {
    return description;
  }

  /** The spelling used in SQL and the CLI, such as {@code in-doubt}. */
  public String label() {
    return Labels.of(this);
  }

  /**
   * The risk with this label.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static Risk ofLabel(String label) {
    return Labels.parse(Risk.class, "risk", label);
  }
}
