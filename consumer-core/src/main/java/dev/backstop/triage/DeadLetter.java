package dev.backstop.triage;

import dev.backstop.FailureKind;
import dev.backstop.Origin;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dead letter as a list shows it.
 *
 * @param key its ordering key, or null
 * @param cause its {@link Cause#id()}
 * @param risks those that are open
 * @param summary what failed and where, free of the message's data
 * @param reason what the exception said
 * @param redrives how many times it was redriven
 * @param capped whether a redrive leaves it, whatever its verdict, until {@link Operator#liftCap}
 */
@SuppressWarnings("ArrayRecordComponent") // each result has arrays of its own
public record DeadLetter(
    long id,
    String consumer,
    Origin origin,
    byte @Nullable [] key,
    FailureKind kind,
    String cause,
    Verdict verdict,
    List<Risk> risks,
    String summary,
    String reason,
    int attempts,
    int redrives,
    Instant failedAt,
    boolean edited,
    boolean capped) {
  /** A dead letter that is not capped. */
  public DeadLetter(
      long id,
      String consumer,
      Origin origin,
      byte @Nullable [] key,
      FailureKind kind,
      String cause,
      Verdict verdict,
      List<Risk> risks,
      String summary,
      String reason,
      int attempts,
      int redrives,
      Instant failedAt,
      boolean edited) {
    this(
        id, consumer, origin, key, kind, cause, verdict, risks, summary, reason, attempts, redrives,
        failedAt, edited, false);
  }
}
