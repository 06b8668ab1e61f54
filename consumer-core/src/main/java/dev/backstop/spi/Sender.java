package dev.backstop.spi;

import dev.backstop.OutgoingMessage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** An open {@link Destination}. Every message carries an {@link OutgoingMessage#ID_HEADER}. */
public interface Sender extends AutoCloseable {
  /** Why the broker can never accept this message, if that is known. Thread-safe; makes no call. */
  Optional<String> objection(OutgoingMessage message);

  /**
   * Sends in bounded time and gives a result for each message, by position. A message never reaches
   * the broker ahead of an earlier one of its key that is reported as {@link Status#FAILED}.
   */
  List<Receipt> send(List<OutgoingMessage> messages);

  /**
   * Like {@link #send(List)}, for a broker that wants a timestamp. Kafka refuses one from the
   * future and soon deletes one from the past, so the host's clock is not trusted with it.
   */
  default List<Receipt> send(List<OutgoingMessage> messages, Instant now) {
    return send(messages);
  }

  /**
   * Why the broker turns this sender away, while it refuses the credentials or a permission. Unlike
   * an outage, that does not pass by itself, so the consumer is not ready. Thread-safe; makes no
   * call.
   */
  default Optional<String> accessDenied() {
    return Optional.empty();
  }

  @Override
  void close();

  /** What became of one message. */
  enum Status {
    /** The broker has it. */
    SENT,
    /** It may or may not have arrived; send it again. */
    FAILED,
    /** The broker will never take it. */
    REFUSED
  }

  /** A status with its reason, which is empty for a message that was sent. */
  record Receipt(Status status, String reason) {}
}
