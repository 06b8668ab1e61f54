package dev.backstop.spi;

import java.util.UUID;

/**
 * A message's identity in the inbox.
 *
 * @param digest of the payload; zero if the hash is of the origin, which cannot conflict
 */
public record Claim(UUID hash, long digest) {
  /** The claim of a message that is identified by its origin. */
  public static Claim byOrigin(UUID originHash) {
    return new Claim(originHash, 0);
  }
}
