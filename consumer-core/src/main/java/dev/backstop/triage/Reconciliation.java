package dev.backstop.triage;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An account of every Kafka record in a range of time. While it is under way, it covers the records
 * that have been read. It proves nothing unless its state is {@link Redrive.State#FINISHED}.
 *
 * @param progress its id and state
 * @param until null if it reads to where the topics ended when it began
 * @param counts has every standing, zeros included
 * @param repaired how many of the missing it has stored as dead letters
 * @param cautions what it may not have seen, in whole sentences
 */
public record Reconciliation(
    Redrive progress,
    Instant since,
    @Nullable Instant until,
    boolean repairs,
    Map<Standing, Long> counts,
    long repaired,
    List<String> cautions) {

  /** How many records stand so. */
  public long count(Standing standing) {
    return counts.getOrDefault(standing, 0L);
  }
}
