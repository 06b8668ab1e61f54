package dev.backstop.triage;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a redrive would replay, and what it would leave.
 *
 * @param id what to {@link Operator#confirm}; empty for a dry run, or if nothing is selected
 * @param consumer null if the filter names none and matches nothing
 * @param selected how many it replays
 * @param skipped the other matching dead letters, each counted once
 * @param liveInstances how many instances could carry it out now
 */
public record Plan(
    OptionalLong id,
    @Nullable String consumer,
    long selected,
    List<Skip> skipped,
    RedriveOptions options,
    int liveInstances) {

  /** How many matching dead letters it leaves. */
  public long skippedTotal() {
    return skipped.stream().mapToLong(Skip::count).sum();
  }

  /**
   * Dead letters that are left for one reason.
   *
   * @param label a {@link Risk}'s label, {@code needs-fix}, {@code capped}, {@code unread} or
   *     {@code limit}
   * @param reason in words, as a clause about one dead letter
   * @param remedy in words, naming the operations as the CLI does
   */
  public record Skip(String label, long count, String reason, String remedy) {}
}
