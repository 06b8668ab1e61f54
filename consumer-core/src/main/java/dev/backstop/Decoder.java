package dev.backstop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/**
 * Turns a payload into the handler's type. Tombstones are not decoded. A failure makes an {@code
 * undecodable} dead letter unless it is classified as transient, like a schema registry being down.
 * Implementations must be thread-safe.
 *
 * @param <T> the decoded payload
 */
@FunctionalInterface
public interface Decoder<T> {
  /** Decodes the bytes, which are the decoder's to keep. Must not return null. */
  T decode(byte[] bytes) throws Exception;

  /** What Backstop calls. Override it when decoding needs the headers or the topic. */
  default T decodeMessage(Message<byte[]> message) throws Exception {
    return decode(message.payload());
  }

  /** The payload as it is. */
  static Decoder<byte[]> bytes() {
    return bytes -> bytes;
  }

  /** The payload as UTF-8; malformed text is undecodable. */
  static Decoder<String> text() {
    return bytes -> UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
  }

  /**
   * The payload as one JSON value, bound by Jackson. Unknown fields are ignored. What would change
   * an amount silently is undecodable: a missing or null primitive, a fraction for an integer, a
   * repeated field, or anything after the value.
   */
  static <T> Decoder<T> json(Class<T> type) {
    return new JsonDecoder<>(type);
  }
}
