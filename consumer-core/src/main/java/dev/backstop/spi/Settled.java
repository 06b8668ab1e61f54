package dev.backstop.spi;

/**
 * An inbox row.
 *
 * @param dead whether it is a dead letter's; otherwise the message is done or discarded
 */
public record Settled(long digest, boolean dead) {
  /** What this row makes of a message that comes later with the same hash. */
  public Result against(Claim claim) {
    if (digest != claim.digest()) {
      return Result.CONFLICT;
    }
    return dead ? Result.DUPLICATE_OF_DEAD : Result.DUPLICATE;
  }
}
