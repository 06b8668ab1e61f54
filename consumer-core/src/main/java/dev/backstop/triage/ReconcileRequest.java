package dev.backstop.triage;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The records that a {@link Reconciliation} is to account for.
 *
 * @param since in each partition it starts at the first record with this timestamp or a later one
 * @param until it ends before the first such record for this time; null for the present
 * @param repairs whether to store the missing as dead letters with {@link Risk#IMPORTED}
 */
public record ReconcileRequest(
    String consumer, Instant since, @Nullable Instant until, boolean repairs) {

  /** The consumer's records from that time to the present, with no repair. */
  public static ReconcileRequest of(String consumer, Instant since) {
    return new ReconcileRequest(consumer, since, null, false);
  }

  /** The same, up to this time. */
  public ReconcileRequest withUntil(@Nullable Instant time) {
    return new ReconcileRequest(consumer, since, time, repairs);
  }

  /** The same, with a repair. */
  public ReconcileRequest withRepair() {
    return new ReconcileRequest(consumer, since, until, true);
  }
}
