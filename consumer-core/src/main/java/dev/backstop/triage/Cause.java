package dev.backstop.triage;

import dev.backstop.FailureKind;
import java.time.Instant;
import java.util.Map;

/**
 * The dead letters of one consumer that failed in the same way.
 *
 * @param summary what failed and where, free of any message's data
 * @param unfixed how many {@link Operator#markFixed} would change, unsafe ones included
 * @param risks how many have each open risk; has no zeros
 * @param exampleId the id of one of them
 * @param exampleReason what that one's exception said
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
    String exampleReason) {

  /** How many dead letters it has. */
  public long count() {
    return verdicts.total();
  }
}
