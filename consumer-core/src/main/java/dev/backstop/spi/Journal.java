package dev.backstop.spi;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The record of at-most-once steps. Each change commits by itself, outside any handler's
 * transaction, and is safe to repeat after any failure.
 */
public interface Journal {
  /**
   * Makes a {@link Reservation}, which comes before a message's first call of any kind.
   *
   * @return false if another payload has reserved or settled any of {@link Claim#toReserve()}
   */
  boolean reserve(Claim claim, UUID originHash);

  /**
   * Commits the intent unless its step is in the journal already, under its hash or its origin.
   *
   * @param deadline how long from now its result may be expected
   * @return the step as it now stands, which has the intent's nonce if the intent won
   */
  Step intend(Intent intent, UUID originHash, Duration deadline);

  /**
   * Records that the call happened, however late.
   *
   * @param result JSON, or null if there is none
   * @return false if the journal holds another call of the step, which is left as it is
   */
  boolean record(Intent intent, byte @Nullable [] result);

  /** Deletes the intent, if it is there: its call did nothing. */
  void clear(Intent intent);

  /** Ends the intent's deadline now: no result will come. */
  void abandon(Intent intent);

  /** The steps of one message. */
  List<Step> steps(UUID inboxHash);

  /** One worker's wish to run one step. */
  record Intent(UUID inboxHash, String step, UUID nonce) {}

  /**
   * A step in the journal.
   *
   * @param happened false while it is only an intent
   * @param result JSON, or null if there is none
   * @param untilDeadline negative once the deadline has passed
   */
  record Step(
      String name,
      UUID nonce,
      boolean happened,
      byte @Nullable [] result,
      String instance,
      Duration untilDeadline) {}
}
