package dev.backstop.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.FailureKind;
import dev.backstop.Ordering;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.Objects;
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
    return hash('i', exactBytes(key));
  }

  /**
   * The inbox hash of a tombstone with an idempotency key. A change feed gives a delete and its
   * tombstone the same position, and one position to all the rows of a statement.
   */
  public UUID tombstone(RawMessage message, String key) {
    return hash(
        't',
        exactBytes(key),
        message.origin().source().getBytes(UTF_8),
        Objects.requireNonNullElse(message.key(), new byte[0]));
  }

  /** The inbox hash of a message by the id on its {@link Envelope}. */
  public UUID envelope(String id) {
    return hash('e', exactBytes(id));
  }

  /**
   * The claim under which a payload runs once a person has accepted its conflict. Copies of the
   * payload share it, and the second row keeps that so if the user's digest changes.
   */
  public static Claim acceptedConflict(Claim conflicting) {
    Digests digests = conflicting.digests();
    UUID ofCopies = derive('v', conflicting.hash(), Long.toString(digests.ofCopies()));
    UUID ofContent = derive('v', conflicting.hash(), Long.toString(digests.content()));
    return new Claim(
        ofCopies, digests, ofCopies.equals(ofContent) ? null : ofContent, conflicting.hash());
  }

  /** A message from the broker, with its hashes. */
  public Inbound.Live live(RawMessage message, Ordering ordering) {
    long payloadDigest = payloadDigest(message);
    UUID origin = origin(message, payloadDigest);
    byte[] key = message.key();
    // A message that waits for no other has a key row to itself.
    UUID keyRow =
        key == null || ordering == Ordering.NONE
            ? origin
            : hash('k', message.origin().source().getBytes(UTF_8), key);
    return new Inbound.Live(message, origin, keyRow, payloadDigest);
  }

  /** Identifies one message. */
  public UUID origin(RawMessage message) {
    return origin(message, payloadDigest(message));
  }

  /** Identifies the message's key row. */
  public UUID key(RawMessage message, Ordering ordering) {
    return live(message, ordering).keyHash();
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

  /** Stands for a batch of the messages with these inbox hashes, where a message has its own. */
  public static UUID batch(Collection<UUID> inboxHashes) {
    // Sums, since the same messages may come in another order.
    long high = 0;
    long low = 0;
    for (UUID hash : inboxHashes) {
      high += hash.getMostSignificantBits();
      low += hash.getLeastSignificantBits();
    }
    return derive('b', new UUID(high, low), Integer.toString(inboxHashes.size()));
  }

  /** What stands for an origin or an inbox hash in one reprocess. */
  public static UUID reprocessed(UUID hash, long reprocessId) {
    return derive('r', hash, Long.toString(reprocessId));
  }

  /** The id of the message that a handler publishes at this position, from 0. */
  public static UUID published(UUID inboxHash, int position) {
    return derive('p', inboxHash, Integer.toString(position));
  }

  /** Tells two payloads under one idempotency key apart. */
  public static long digest(byte[] payload) {
    return ByteBuffer.wrap(SHA_256.get().digest(payload)).getLong();
  }

  /** The digest of the message's payload; zero for a tombstone. */
  public static long payloadDigest(RawMessage message) {
    byte[] payload = message.payload();
    return payload == null ? 0 : digest(payload);
  }

  /** Kafka reuses offsets, so there the time and the payload count too. */
  private UUID origin(RawMessage message, long payloadDigest) {
    byte[] origin = message.origin().toString().getBytes(UTF_8);
    return message.origin().messageId().isPresent()
        ? hash('o', origin)
        : hash(
            'o',
            origin,
            ByteBuffer.allocate(16).putLong(message.timestamp()).putLong(payloadDigest).array());
  }

  /** UTF-16, since UTF-8 would turn every lone surrogate into the same question mark. */
  private static byte[] exactBytes(String text) {
    ByteBuffer chars = ByteBuffer.allocate(2 * text.length());
    chars.asCharBuffer().put(text);
    return chars.array();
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
