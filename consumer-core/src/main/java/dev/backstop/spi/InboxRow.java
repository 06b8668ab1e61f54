package dev.backstop.spi;

/**
 * The record of a final outcome.
 *
 * @param dead whether it is a dead letter's; otherwise the message is done or discarded
 * @see Digests
 */
public record InboxRow(long digest, long contentDigest, boolean dead) {
  /** What this row makes of a message that comes later with the same hash. */
  public Result against(Digests digests) {
    return digests.agreeWith(digest, contentDigest) ? asTwin() : Result.CONFLICT;
  }

  /** What this row makes of a copy of its message. */
  public Result asTwin() {
    return dead ? Result.DUPLICATE_OF_DEAD : Result.DUPLICATE;
  }
}
