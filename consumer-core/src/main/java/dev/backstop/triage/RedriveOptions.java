package dev.backstop.triage;

import dev.backstop.triage.TriageException.Problem;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** How much a redrive replays, and how fast. Immutable. */
public final class RedriveOptions {
  /** The largest canary. */
  public static final int MAX_CANARY = 1000;

  private final OptionalLong limit;
  private final OptionalDouble rate;
  private final int canary;
  private final boolean letsPass;

  private RedriveOptions(OptionalLong limit, OptionalDouble rate, int canary, boolean letsPass) {
    this.letsPass = letsPass;
    this.limit = limit;
    this.rate = rate;
    this.canary = canary;
  }

  /**
   * No limit, full speed, a canary of 10, and later messages of a key wait for its dead letters.
   */
  public static RedriveOptions defaults() {
    return new RedriveOptions(OptionalLong.empty(), OptionalDouble.empty(), 10, false);
  }

  /** Replays only this many, those with the lowest ids. */
  public RedriveOptions limit(long messages) {
    require(messages > 0, "the limit must be at least 1, not " + messages);
    return new RedriveOptions(OptionalLong.of(messages), rate, canary, letsPass);
  }

  /** The limit, if there is one. */
  public OptionalLong limit() {
    return limit;
  }

  /** Starts at most this many messages a second, over all instances. */
  public RedriveOptions rate(double perSecond) {
    require(
        perSecond >= 0.001 && perSecond <= 1e9,
        "the rate must be from 0.001 to 1,000,000,000 a second, not " + perSecond);
    return new RedriveOptions(limit, OptionalDouble.of(perSecond), canary, letsPass);
  }

  /** The rate, if there is one. */
  public OptionalDouble rate() {
    return rate;
  }

  /** Runs this many first, and the rest only if they go well. Zero for no canary. */
  public RedriveOptions canary(int messages) {
    require(
        messages >= 0 && messages <= MAX_CANARY,
        "the canary must be from 0 to " + MAX_CANARY + ", not " + messages);
    return new RedriveOptions(limit, rate, messages, letsPass);
  }

  /** The size of the canary. */
  public int canary() {
    return canary;
  }

  /**
   * Lets later messages of a key run while the redrive has yet to reach the key's dead letters.
   * They are then overtaken, and the redrive skips them unless they stay safe.
   */
  public RedriveOptions letPass() {
    return new RedriveOptions(limit, rate, canary, true);
  }

  /** Whether later messages may pass the dead letters that are planned. */
  public boolean letsPass() {
    return letsPass;
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new TriageException(Problem.INVALID, message);
    }
  }
}
