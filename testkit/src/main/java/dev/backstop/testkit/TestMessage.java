package dev.backstop.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.Header;
import dev.backstop.Origin;
import dev.backstop.spi.RawMessage;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable message for a {@link TestConsumer}. Each new one has the next offset of one topic.
 */
public final class TestMessage {
  private static final AtomicLong OFFSETS = new AtomicLong();

  private final RawMessage raw;

  TestMessage(RawMessage raw) {
    this.raw = raw;
  }

  /** A message with this text as UTF-8. */
  public static TestMessage of(String payload) {
    return of(payload.getBytes(UTF_8));
  }

  /** A message with a copy of these bytes. */
  public static TestMessage of(byte[] payload) {
    return next(null, payload.clone(), List.of());
  }

  /** A message with no payload. */
  public static TestMessage tombstone() {
    return next(null, null, List.of());
  }

  /** A new message with this ordering key. */
  public TestMessage withKey(String key) {
    return next(key.getBytes(UTF_8), raw.payload(), raw.headers());
  }

  /** A new message with one more header. */
  public TestMessage withHeader(String name, String value) {
    return next(
        raw.key(),
        raw.payload(),
        Stream.concat(raw.headers().stream(), Stream.of(Header.of(name, value))).toList());
  }

  TestMessage sentAgain() {
    return next(raw.key(), raw.payload(), raw.headers());
  }

  RawMessage raw() {
    return raw;
  }

  private static TestMessage next(
      byte @Nullable [] key, byte @Nullable [] payload, List<Header> headers) {
    Origin origin = Origin.kafka("test", 0, OFFSETS.getAndIncrement());
    return new TestMessage(
        new RawMessage(origin, key, payload, headers, System.currentTimeMillis(), null));
  }
}
