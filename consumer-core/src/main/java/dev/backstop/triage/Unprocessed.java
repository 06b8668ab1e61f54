package dev.backstop.triage;

import dev.backstop.Origin;
import dev.backstop.spi.Labels;
import org.jspecify.annotations.Nullable;

/**
 * A message that had its turn in a redrive, and was not processed.
 *
 * @param id of its dead letter, which may be gone by now
 * @param reason why it was skipped, as a clause; or what its exception said. Once that is no longer
 *     stored, what failed and where.
 * @param origin of a record that was to be reprocessed, which has no dead letter; otherwise null
 */
public record Unprocessed(long id, Result result, String reason, @Nullable Origin origin) {

  /** What became of it. */
  public enum Result {
    /** It ran and failed. In a redrive, it is a dead letter again. */
    FAILED,
    /** It did not run. In a rehearsal, it was inconclusive. */
    SKIPPED;

    /** The spelling used in SQL and the CLI, such as {@code failed}. */
    public String label() {
      return Labels.of(this);
    }
  }
}
