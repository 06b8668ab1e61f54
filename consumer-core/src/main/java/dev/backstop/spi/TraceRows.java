package dev.backstop.spi;

import dev.backstop.triage.Standing;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * The rows that messages have left in the store, by hash.
 *
 * @param stored for an origin: parked, dead, or discarded if it was erased
 * @param edited the origins and inbox rows of those that were applied with an edited payload
 * @param knownSinceMillis the inbox has forgotten nothing that finished after this
 * @param otherVersionUntilMillis no other version than this instance's has run since; zero if none
 *     ever has
 */
public record TraceRows(
    Map<UUID, Standing> stored,
    Map<UUID, Finished> inbox,
    Set<UUID> edited,
    long knownSinceMillis,
    long otherVersionUntilMillis) {

  /**
   * An inbox row.
   *
   * @param atMillis when its message finished, at the latest
   */
  public record Finished(Standing standing, long digest, long contentDigest, long atMillis) {}

  /** These rows, and those of a later look. */
  public TraceRows and(TraceRows later) {
    Map<UUID, Finished> both = new HashMap<>(inbox);
    both.putAll(later.inbox);
    Set<UUID> editedInEither = new HashSet<>(edited);
    editedInEither.addAll(later.edited);
    return new TraceRows(
        stored, both, editedInEither, later.knownSinceMillis, later.otherVersionUntilMillis);
  }
}
