package dev.backstop.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.FailureKind;
import dev.backstop.Ordering;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.UUID;

/**
 * The hashes under which a consumer's state is stored: the leading bits of SHA-256 over
 * length-prefixed parts. They are a storage format, so their inputs can never change.
 */
public final class Hashes {
  private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(Hashes::sha256);

  private final byte[] consumer;

  /** The hashes of the consumer with this name. */
  public Hashes(String consumer) {
    this.consumer = consumer.getBytes(UTF_8);
  }

  /** The inbox hash of an idempotency key. */
  public UUID idempotencyKey(String key) {
    // UTF-16, since UTF-8 would turn every lone surrogate into the same question mark.
    ByteBuffer chars = ByteBuffer.allocate(2 * key.length());
    chars.asCharBuffer().put(key);
    return hash('i', chars.array());
  }

  /** Identifies one message. Kafka reuses offsets, so there the time and the payload count too. */
  public UUID origin(RawMessage message) {
    byte[] origin = message.origin().toString().getBytes(UTF_8);
    if (message.origin().messageId().isPresent()) {
      return hash('o', origin);
    }
    byte[] payload = message.payload();
    return hash(
        'o',
        origin,
        ByteBuffer.allocate(16)
            .putLong(message.timestamp())
            .putLong(payload == null ? 0 : digest(payload))
            .array());
  }

  /** Identifies the message's key row. A message that waits for no other has one to itself. */
  public UUID key(RawMessage message, Ordering ordering) {
    byte[] key = message.key();
    return key == null || ordering == Ordering.NONE
        ? origin(message)
        : hash('k', message.origin().source().getBytes(UTF_8), key);
  }

  /** The short id of the cause with this summary. */
  public String cause(FailureKind kind, String summary) {
    return hash('c', kind.label().getBytes(UTF_8), summary.getBytes(UTF_8))
        .toString()
        .substring(0, 8);
  }

  /** The key that a message's step sends to its dependency. */
  public static UUID step(UUID inboxHash, String name) {
    return derive('s', inboxHash, name);
  }

  /** The id of the message that a handler publishes at this position, from 0. */
  public static UUID published(UUID inboxHash, int position) {
    return derive('p', inboxHash, Integer.toString(position));
  }

  /** Tells two payloads under one idempotency key apart. */
  public static long digest(byte[] payload) {
    return ByteBuffer.wrap(SHA_256.get().digest(payload)).getLong();
  }

  /** Has the version bits of a random UUID, which some services insist on. */
  private static UUID derive(char domain, UUID inboxHash, String name) {
    UUID hash = new Hashes(inboxHash.toString()).hash(domain, name.getBytes(UTF_8));
    return new UUID(
        (hash.getMostSignificantBits() & ~0xF000L) | 0x4000L,
        (hash.getLeastSignificantBits() >>> 2) | Long.MIN_VALUE);
  }

  private UUID hash(char domain, byte[]... parts) {
    int size = 5 + consumer.length;
    for (byte[] part : parts) {
      size += 4 + part.length;
    }
    ByteBuffer input =
        ByteBuffer.allocate(size).put((byte) domain).putInt(consumer.length).put(consumer);
    for (byte[] part : parts) {
      input.putInt(part.length).put(part);
    }
    ByteBuffer hash = ByteBuffer.wrap(SHA_256.get().digest(input.array()));
    return new UUID(hash.getLong(), hash.getLong());
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
