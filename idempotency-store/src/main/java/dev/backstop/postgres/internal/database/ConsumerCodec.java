package dev.backstop.postgres.internal.database;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Gives the codecs of one consumer's rows. They encrypt if the consumer has a <i>key check</i>: a
 * ciphertext in its row, which whoever writes for it must be able to open. Thread-safe.
 */
public final class ConsumerCodec {
  private final Ciphertexts ciphertexts;
  private final int consumerId;
  private volatile Writing writing;
  private volatile @Nullable Opened opened;

  /** A key check that the cipher has opened, and the cipher's current key at that time. */
  @SuppressWarnings("ArrayRecordComponent") // never compared, and never given out
  private record Opened(String consumer, byte[] keyCheck, @Nullable String currentKeyId) {}

  /**
   * How new values are stored.
   *
   * @param refusal why none may be, or null
   */
  record Writing(boolean encrypts, @Nullable String refusal) {
    static final Writing IN_CLEAR = new Writing(false, null);
    static final Writing ENCRYPTED = new Writing(true, null);
    static final Writing NEVER = new Writing(true, "This codec is only for reading");

    void requireKey() {
      if (refusal != null) {
        throw new CipherException(refusal, false);
      }
    }
  }

  /** A codec that only reads, until it has been told the consumer's key check. */
  public ConsumerCodec(Ciphertexts ciphertexts, int consumerId) {
    this(ciphertexts, consumerId, Writing.NEVER);
  }

  private ConsumerCodec(Ciphertexts ciphertexts, int consumerId, Writing writing) {
    this.ciphertexts = ciphertexts;
    this.consumerId = consumerId;
    this.writing = writing;
  }

  /** A codec that writes as it is told, whatever the consumer's key check says. */
  public ConsumerCodec writing(boolean encrypted) {
    return new ConsumerCodec(
        ciphertexts, consumerId, encrypted ? Writing.ENCRYPTED : Writing.IN_CLEAR);
  }

  /** For a row of {@code message}. */
  public ColumnCodec message(UUID originHash) {
    return of('m', originHash, "");
  }

  /** For a row of {@code step}. */
  public ColumnCodec step(UUID inboxHash, String name) {
    return of('s', inboxHash, name);
  }

  /** For the payload and headers in a row of {@code timer} or {@code outbox}. */
  public ColumnCodec published(UUID messageId) {
    return of('p', messageId, "");
  }

  /** For the reason in a row of {@code outbox}. */
  public ColumnCodec sending(long outboxId) {
    return of('o', new UUID(0, outboxId), "");
  }

  /** A key check under the current key. */
  public byte[] newKeyCheck() {
    return ciphertexts.encrypt(new byte[] {1}, keyCheckData());
  }

  /** Throws {@link CipherException} if the consumer encrypts, and this cipher lacks its key. */
  public void requireKey() {
    writingNow().requireKey();
  }

  /** Takes in the consumer's key check, which is null if it stores in clear. */
  public synchronized ConsumerCodec follow(String consumer, byte @Nullable [] keyCheck) {
    if (keyCheck == null) {
      writing = Writing.IN_CLEAR;
      opened = null;
      return this;
    }
    try {
      String currentKeyId = ciphertexts.currentKeyId();
      ciphertexts.open(keyCheck, keyCheckData());
      writing = Writing.ENCRYPTED;
      opened = new Opened(consumer, keyCheck, currentKeyId);
    } catch (CipherException e) {
      writing =
          new Writing(
              true,
              e.isAboutOneValue()
                  ? "What %s stores is %s. Give this process the keys that %1$s uses"
                      .formatted(consumer, e.getMessage())
                  : e.getMessage());
      opened = null;
    }
    return this;
  }

  boolean isRefused() {
    return writing.refusal() != null;
  }

  /** A row's values are all stored alike, even if encryption begins meanwhile. */
  private ColumnCodec of(char table, UUID row, String name) {
    return new ColumnCodec(ciphertexts, writingNow(), consumerId, table, row, name);
  }

  /** A new current key may come from another environment's keyset, which nobody here will keep. */
  private Writing writingNow() {
    Opened last = opened;
    if (last != null && !Objects.equals(last.currentKeyId(), ciphertexts.currentKeyId())) {
      followAgain();
    }
    return writing;
  }

  private synchronized void followAgain() {
    Opened last = opened;
    if (last != null) {
      follow(last.consumer(), last.keyCheck());
    }
  }

  private byte[] keyCheckData() {
    return ByteBuffer.allocate(5).put((byte) 'k').putInt(consumerId).array();
  }
}
