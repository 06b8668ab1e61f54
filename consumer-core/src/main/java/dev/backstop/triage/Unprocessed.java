package dev.backstop.triage;

import dev.backstop.spi.Labels;

/**
 * A message that had its turn in a redrive, and was not processed.
 *
 * @param id of its dead letter, which may be gone by now
 * @param reason why it was skipped, as a clause; or what its exception said. Once that is no longer
 *     stored, what failed and where.
 */
public record Unprocessed(long id, Result result, String reason) {
  /** What became of it. */
  public enum Result {
    /** It ran, and became a dead letter again. */
    FAILED,
    /** It did not run. */
    SKIPPED;

    /** The spelling used in SQL and the CLI, such as {@code failed}. */
    public String label() {
      return Labels.of(this);
    }
  }
}
