package dev.backstop.internal.rules;

import dev.backstop.spi.Claim;
import dev.backstop.spi.Digests;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.TraceRows;
import dev.backstop.triage.Standing;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What became of a record that was delivered before, as the rows that it left in the store show.
 *
 * @param hash the inbox row that says so, under which its calls were made; else its origin's hash
 * @param atMillis when it finished, at the latest; zero if it has not
 */
public record Trace(Standing standing, UUID hash, long atMillis) {

  /** What its origin shows beyond doubt. Such a record need not be decoded, which may be unsafe. */
  public static Optional<Trace> byOrigin(UUID origin, TraceRows rows) {
    Standing stored = rows.stored().get(origin);
    return stored != null
        ? Optional.of(new Trace(stored, origin, 0))
        : finished(origin, rows).filter(own -> own.standing == Standing.DISCARDED);
  }

  /** The rows that {@link #of} needs as well, unless this payload holds its claim's row. */
  public static List<UUID> furtherHashes(Claim claim, TraceRows rows) {
    // A rival that has only reserved the idempotency key makes a conflict too, and has no row.
    boolean mayBeConflict =
        isConflict(claim, rows)
            || !(rows.inbox().containsKey(claim.hash()) || claim.digests().equals(Digests.NONE));
    return mayBeConflict ? Hashes.acceptedConflict(claim).hashes() : List.of();
  }

  /**
   * What all the rows show. Empty if the store has no trace of it.
   *
   * @param claim what the consumer's key functions give; null if it could not be decoded
   * @param edited whether the claim is that of an edit, whose digests the inbox may not have
   */
  public static Optional<Trace> of(
      UUID origin, @Nullable Claim claim, boolean edited, TraceRows rows) {
    Optional<Trace> own = byOrigin(origin, rows);
    // One that held its idempotency key when it was edited has no row under its origin.
    boolean editedHolder = edited && !rows.inbox().containsKey(origin);
    Optional<Trace> claimed = claim == null ? Optional.empty() : byClaim(claim, editedHolder, rows);
    if (own.isPresent()) {
      // A parked message keeps its row for a while after it has finished. And a version that cannot
      // decode a message makes a dead letter of it, even if another has applied it.
      return switch (own.get().standing) {
        case PARKED -> claimed.filter(trace -> trace.standing != Standing.DEAD).or(() -> own);
        case DEAD -> claimed.filter(trace -> trace.standing == Standing.DONE).or(() -> own);
        default -> own;
      };
    }
    // A row that says dead and has no message is left from one that decoded later, and is gone.
    return claimed.or(
        () ->
            finished(origin, rows)
                .map(
                    row ->
                        row.standing == Standing.DEAD
                            ? new Trace(Standing.DISCARDED, origin, row.atMillis)
                            : row));
  }

  /**
   * How a record stands that has left no trace.
   *
   * @param checkpoint the group's offset, as read before the rows; null if it has none
   */
  public static Standing ofUntraced(
      RawMessage record, boolean undecodable, @Nullable Long checkpoint, TraceRows rows) {
    // Another version may have decoded it, and applied it under a key that this one cannot know.
    if (undecodable && record.timestamp() < rows.otherVersionUntilMillis()) {
      return Standing.UNVERIFIABLE;
    } else if (checkpoint == null || record.origin().offset().orElseThrow() >= checkpoint) {
      return Standing.PENDING;
    }
    return record.timestamp() < rows.knownSinceMillis() ? Standing.UNVERIFIABLE : Standing.MISSING;
  }

  private static Optional<Trace> byClaim(Claim claim, boolean holdsRow, TraceRows rows) {
    if (holdsRow || furtherHashes(claim, rows).isEmpty()) {
      return finished(claim.hash(), rows);
    }
    for (UUID hash : furtherHashes(claim, rows)) {
      if (rows.inbox().containsKey(hash)) {
        return finished(hash, rows);
      }
    }
    return Optional.empty();
  }

  /** Whether another payload holds the claim's row. */
  static boolean isConflict(Claim claim, TraceRows rows) {
    TraceRows.Finished row = rows.inbox().get(claim.hash());
    return row != null && !claim.digests().agreeWith(row.digest(), row.contentDigest());
  }

  private static Optional<Trace> finished(UUID hash, TraceRows rows) {
    return Optional.ofNullable(rows.inbox().get(hash))
        .map(row -> new Trace(row.standing(), hash, row.atMillis()));
  }
}
