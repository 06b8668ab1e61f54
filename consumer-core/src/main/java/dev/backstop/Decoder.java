package dev.backstop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/**
 * Turns a payload into the handler's type. Tombstones are not decoded. Implementations must be
 * thread-safe.
 *
 * <p>A failure makes an {@code undecodable} dead letter unless it is classified as transient. If a
 * server that the decoder needs is away, such as a schema registry, the message waits for it.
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
   * The payload as one JSON value, bound by Jackson 2. Unknown fields are ignored. Whatever would
   * change a value silently is undecodable: a missing or null primitive, a fraction for an integer,
   * an empty string for a number, milliseconds where seconds are expected, a repeated field, or an
   * object with none of the class's fields.
   *
   * <p>For other rules, Jackson 3 or Kotlin, use your own mapper: {@code bytes ->
   * mapper.readValue(bytes, Payment.class)}.
   *
   * @throws IllegalArgumentException if Jackson cannot build the type, or would ignore annotations
   *     of another library that say how to read it
   */
  static <T> Decoder<T> json(Class<T> type) {
    return new JsonDecoder<>(type);
  }
}
