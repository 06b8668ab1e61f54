package dev.backstop.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.Header;
import dev.backstop.Origin;
import dev.backstop.spi.RawMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable message for a {@link TestConsumer}. Each new one has the next offset of one topic.
 */
public final class TestMessage {
  static final String TOPIC = "test";

  private static final AtomicLong OFFSETS = new AtomicLong();

  private final RawMessage raw;
  private final boolean dated;
  private @Nullable RawMessage sent;

  /** The message exactly as it is. */
  TestMessage(RawMessage raw) {
    this(raw, true);
  }

  private TestMessage(RawMessage raw, boolean dated) {
    this.raw = raw;
    this.dated = dated;
  }

  /** A message with this text as UTF-8. */
  public static TestMessage of(String payload) {
    return of(payload.getBytes(UTF_8));
  }

  /** A message with a copy of these bytes. */
  public static TestMessage of(byte[] payload) {
    return first(payload.clone());
  }

  /** A message with no payload. */
  public static TestMessage tombstone() {
    return first(null);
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

  /**
   * A new message with this timestamp. Without one, a message is as old as its consumer's time
   * says.
   */
  public TestMessage withTimestamp(Instant timestamp) {
    return new TestMessage(
        nextRaw(raw.key(), raw.payload(), raw.headers(), timestamp.toEpochMilli()), true);
  }

  TestMessage sentAgain() {
    return next(raw.key(), raw.payload(), raw.headers());
  }

  Origin origin() {
    return raw.origin();
  }

  /** The first delivery fixes its timestamp, which is part of what makes a redelivery the same. */
  synchronized RawMessage sentAfterSkipping(Duration skipped) {
    if (sent == null) {
      sent =
          dated
              ? raw
              : new RawMessage(
                  raw.origin(),
                  raw.key(),
                  raw.payload(),
                  raw.headers(),
                  raw.timestamp() + skipped.toMillis(),
                  null);
    }
    return sent;
  }

  private static TestMessage first(byte @Nullable [] payload) {
    return new TestMessage(nextRaw(null, payload, List.of(), System.currentTimeMillis()), false);
  }

  private TestMessage next(byte @Nullable [] key, byte @Nullable [] payload, List<Header> headers) {
    return new TestMessage(
        nextRaw(key, payload, headers, dated ? raw.timestamp() : System.currentTimeMillis()),
        dated);
  }

  private static RawMessage nextRaw(
      byte @Nullable [] key, byte @Nullable [] payload, List<Header> headers, long timestamp) {
    return new RawMessage(
        Origin.kafka(TOPIC, 0, OFFSETS.getAndIncrement()), key, payload, headers, timestamp, null);
  }
}
