package dev.backstop;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One message as the broker delivered it, with its decoded payload. Backstop implements this
 * interface and may add methods to it.
 *
 * @param <T> the decoded payload
 */
public interface Message<T> {
  /**
   * The decoded payload.
   *
   * @throws PermanentException on a tombstone, which has none
   */
  T payload();

  /** A copy of the undecoded payload; empty on a tombstone. */
  byte[] bytes();

  /** Whether this is a Kafka record with a null value. An empty payload is not a tombstone. */
  boolean isTombstone();

  /** The ordering key (Kafka's record key, SQS's message group) read as UTF-8. */
  Optional<String> key();

  /** A copy of the ordering key's exact bytes. */
  Optional<byte[]> keyBytes();

  /** Kafka's headers or SQS's message attributes, in order. Names may repeat. */
  List<Header> headers();

  /** The text of the last header with this name; empty if there is none or its value is null. */
  default Optional<String> header(String name) {
    List<Header> headers = headers();
    for (int i = headers.size() - 1; i >= 0; i--) {
      if (headers.get(i).name().equals(name)) {
        return headers.get(i).text();
      }
    }
    return Optional.empty();
  }

  /** When the message was sent, by the producer's or the broker's clock. */
  Instant timestamp();

  /** Where the broker held the message. */
  Origin origin();
}
