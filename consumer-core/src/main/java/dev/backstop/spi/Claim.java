package dev.backstop.spi;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A message's identity in the inbox.
 *
 * @param secondHash another row that it must win as well, because other instances may know the
 *     message by it; null if there is none. That row has no digests, and never says dead.
 * @param rivalHash for a conflict, the row of the payload that holds its idempotency key; otherwise
 *     null. Only that row leads a copy to the conflict's own, so the store keeps it as long.
 */
public record Claim(
    UUID hash, Digests digests, @Nullable UUID secondHash, @Nullable UUID rivalHash) {
  /** The claim of a message that is no conflict. */
  public Claim(UUID hash, Digests digests, @Nullable UUID secondHash) {
    this(hash, digests, secondHash, null);
  }

  /** A claim to one row. */
  public Claim(UUID hash, Digests digests) {
    this(hash, digests, null);
  }

  /** The claim of a message that is identified by its origin. */
  public static Claim byOrigin(UUID originHash) {
    return new Claim(originHash, Digests.NONE);
  }

  /** The same claim to another row. */
  public Claim withHash(UUID other) {
    return new Claim(other, digests, secondHash, rivalHash);
  }

  /** The rows that it needs. */
  public List<UUID> hashes() {
    return secondHash == null ? List.of(hash) : List.of(hash, secondHash);
  }

  /**
   * What it reserves before a call. A copy that reaches the second row by way of another first one
   * would make its calls under other keys, so that row admits only those that share the first.
   */
  public List<Claim> toReserve() {
    return secondHash == null
        ? List.of(this)
        : List.of(this, new Claim(secondHash, Digests.of(hash.getMostSignificantBits())));
  }

  /**
   * Whether a copy that has finished is sure to have made its calls under the same keys. That of an
   * accepted conflict may have begun under another {@code conflictDigest}.
   */
  public boolean sharesCallsWithFinishedCopy() {
    return rivalHash == null;
  }

  /** What these rows, of which at least one is among {@link #hashes()}, make of it. */
  public Result lostTo(Map<UUID, InboxRow> rows) {
    InboxRow second = secondHash == null ? null : rows.get(secondHash);
    return second != null ? second.asTwin() : requireNonNull(rows.get(hash)).against(digests);
  }
}
