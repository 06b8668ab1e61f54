package dev.backstop.spi;

import java.util.UUID;

/**
 * Holds an idempotency key for the first payload that made a call under it, until the inbox has its
 * outcome. Another payload would otherwise be given the answer to that call.
 *
 * @see Digests
 */
public record Reservation(UUID originHash, long digest, long contentDigest) {
  /** Whether this is the message that made it, or a copy. */
  public boolean allows(UUID origin, Digests digests) {
    return originHash.equals(origin) || digests.agreeWith(digest, contentDigest);
  }
}
