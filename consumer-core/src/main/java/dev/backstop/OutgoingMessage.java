package dev.backstop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable message to publish. */
public final class OutgoingMessage {
  /** The header that holds an id which stays the same each time the message is sent. */
  public static final String ID_HEADER = "backstop-id";

  private final byte @Nullable [] payload;
  private final byte @Nullable [] key;
  private final List<Header> headers;

  private OutgoingMessage(byte @Nullable [] payload, byte @Nullable [] key, List<Header> headers) {
    this.payload = payload;
    this.key = key;
    this.headers = headers;
  }

  /** A message with a copy of these bytes. */
  public static OutgoingMessage of(byte[] payload) {
    return new OutgoingMessage(payload.clone(), null, List.of());
  }

  /** A message with this text as UTF-8. */
  public static OutgoingMessage of(String payload) {
    return new OutgoingMessage(payload.getBytes(UTF_8), null, List.of());
  }

  /** A Kafka record with a null value. SQS has no such thing. */
  public static OutgoingMessage tombstone() {
    return new OutgoingMessage(null, null, List.of());
  }

  /** A copy with this ordering key: Kafka's record key, SQS's message group. */
  public OutgoingMessage withKey(String key) {
    return withKey(key.getBytes(UTF_8));
  }

  /** A copy with this ordering key: Kafka's record key, SQS's message group. */
  public OutgoingMessage withKey(byte[] key) {
    return new OutgoingMessage(payload, key.clone(), headers);
  }

  /** A copy with one more header. */
  public OutgoingMessage withHeader(String name, String value) {
    return withHeaders(List.of(Header.of(name, value)));
  }

  /** A copy with these headers after its own. */
  public OutgoingMessage withHeaders(List<Header> more) {
    return new OutgoingMessage(
        payload, key, Stream.concat(headers.stream(), more.stream()).toList());
  }

  /** A copy of the payload; null for a tombstone. */
  public byte @Nullable [] payload() {
    return payload == null ? null : payload.clone();
  }

  /** A copy of the ordering key, or null. */
  public byte @Nullable [] key() {
    return key == null ? null : key.clone();
  }

  /** The headers, in order. */
  public List<Header> headers() {
    return headers;
  }
}
