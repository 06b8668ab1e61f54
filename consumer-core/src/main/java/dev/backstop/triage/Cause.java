package dev.backstop.triage;

import dev.backstop.FailureKind;
import java.time.Instant;
import java.util.Map;
import java.util.Set;

/**
 * The dead letters of one consumer that failed in the same way.
 *
 * @param summary what failed and where, free of any message's data
 * @param unfixed how many {@link Operator#markFixed} would change, unsafe ones included
 * @param risks how many have each open risk; has no zeros
 * @param exampleId the id of one of them
 * @param exampleReason what that one's exception said
 * @param capped how many of the safe ones a redrive leaves until {@link Operator#liftCap}
 */
public record Cause(
    String id,
    String consumer,
    FailureKind kind,
    String summary,
    VerdictCounts verdicts,
    long unfixed,
    Map<Risk, Long> risks,
    Instant firstSeen,
    Instant lastSeen,
    long exampleId,
    String exampleReason,
    long capped) {
  private static final Set<FailureKind> NEEDING_FIX =
      Set.of(
          FailureKind.UNEXPECTED,
          FailureKind.PERMANENT,
          FailureKind.UNDECODABLE,
          FailureKind.CRASH);

  /** A cause none of whose dead letters is capped. */
  public Cause(
      String id,
      String consumer,
      FailureKind kind,
      String summary,
      VerdictCounts verdicts,
      long unfixed,
      Map<Risk, Long> risks,
      Instant firstSeen,
      Instant lastSeen,
      long exampleId,
      String exampleReason) {
    this(
        id,
        consumer,
        kind,
        summary,
        verdicts,
        unfixed,
        risks,
        firstSeen,
        lastSeen,
        exampleId,
        exampleReason,
        0);
  }

  /** How many are safe and not capped. */
  public long ready() {
    return verdicts.safe() - capped;
  }

  /** How many {@link Operator#withdrawFix} would change. */
  public long fixed() {
    return NEEDING_FIX.contains(kind) ? count() - unfixed : 0;
  }

  /** How many dead letters it has. */
  public long count() {
    return verdicts.total();
  }
}
