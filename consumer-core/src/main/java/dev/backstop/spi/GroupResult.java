package dev.backstop.spi;

import java.time.Duration;
import java.util.List;

/** What came of a {@link GroupTry}. Nothing was written unless it is {@link Committed}. */
public sealed interface GroupResult {
  /**
   * The outcomes are durable.
   *
   * @param results one for each outcome, by position
   * @param writing how long the handlers' writes took
   */
  record Committed(List<Result> results, Duration writing) implements GroupResult {}

  /** The group's turn did not come. */
  record TurnMissed() implements GroupResult {}

  /** A handler's write lost a race, or waited too long for a lock. */
  record Contended() implements GroupResult {}

  /** The handlers' writes were cancelled for taking too long, and nobody knows whose. */
  record TooSlow() implements GroupResult {}

  /** Timed one by one, the writes of the outcome at this position were slow. */
  record SlowMember(int position) implements GroupResult {}

  /** Timed one by one, no message was slow, but time ran out after so many writes. */
  record TooMany(int writes, Duration writing) implements GroupResult {}
}
