package dev.backstop.triage;

import dev.backstop.Origin;
import dev.backstop.triage.TriageException.Problem;

/** What {@link Triage#find} looks for. */
public sealed interface Search {
  /** The message with this idempotency key, as the consumer's function gives it. */
  record ByIdempotencyKey(String key) implements Search {}

  /** The messages with this ordering key. */
  @SuppressWarnings("ArrayRecordComponent") // only passed on
  record ByKey(byte[] key) implements Search {}

  /** The message that the broker held there. */
  record ByOrigin(Origin origin) implements Search {}

  /**
   * The message with this origin, such as {@code kafka:payments/3@1207}.
   *
   * @throws TriageException if the text is no origin
   */
  static Search origin(String text) {
    try {
      return new ByOrigin(Origin.parse(text));
    } catch (IllegalArgumentException e) {
      throw new TriageException(
          Problem.INVALID,
          "that is not an origin; write kafka:TOPIC/PARTITION@OFFSET or sqs:QUEUE/MESSAGE-ID",
          e);
    }
  }
}
