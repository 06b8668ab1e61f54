package dev.backstop.postgres.internal.database;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One instance's part in its consumer's encryption. That begins at the first heartbeat which finds
 * a cipher in every live instance, and from then on an instance without the key does no work.
 */
public final class InstanceEncryption {
  /** How long a message that cannot be decrypted waits before any instance tries again. */
  public static final Duration UNREADABLE_WAIT = Duration.ofSeconds(5);

  private static final Logger log = LoggerFactory.getLogger(InstanceEncryption.class);
  private static final long UNREADABLE_SHOWN = TimeUnit.SECONDS.toNanos(30);

  private final Ciphertexts ciphertexts;
  private final int consumerId;
  private final String consumer;
  private final ConsumerCodec codec;
  private byte @Nullable [] keyCheck;
  private @Nullable String inClearBecause;
  private @Nullable String unreadable;
  private long unreadableAt;
  private long loggedAt;

  private InstanceEncryption(Ciphertexts ciphertexts, int consumerId, String consumer) {
    this.ciphertexts = ciphertexts;
    this.consumerId = consumerId;
    this.consumer = consumer;
    this.codec = new ConsumerCodec(ciphertexts, consumerId);
  }

  /**
   * For an instance that is starting.
   *
   * @throws CipherException if it lacks the consumer's key, so that it takes no share of the work
   */
  public static InstanceEncryption join(Transaction tx, int consumerId, String consumer)
      throws SQLException {
    InstanceEncryption instance = new InstanceEncryption(tx.ciphertexts(), consumerId, consumer);
    tx.ciphertexts().selfTest();
    instance.follow(
        tx.sql("encryption.key_check")
            .bind("consumer", consumerId)
            .first(row -> row.getBytes("key_check"))
            .orElse(null));
    instance.requireKey();
    return instance;
  }

  public ConsumerCodec codec() {
    return codec;
  }

  /** What the instance's row says of its cipher; null if it has none. */
  public @Nullable String keyId() {
    return ciphertexts.currentKeyId();
  }

  /** Takes in the key check that a heartbeat has read, and begins to encrypt if it is time. */
  public void heartbeat(Transaction tx, byte @Nullable [] stored) throws SQLException {
    if (stored != null || !ciphertexts.hasCipher()) {
      follow(stored);
      return;
    }
    Optional<String> without =
        tx.sql("encryption.instance_without_cipher")
            .bind("consumer", consumerId)
            .first(row -> row.getString(1));
    if (without.isPresent()) {
      waitFor(without.get());
      return;
    }
    byte[] begun =
        tx.sql("encryption.begin")
            .bind("consumer", consumerId)
            .bind("keyCheck", codec.newKeyCheck())
            .one(row -> row.getBytes(1));
    tx.afterCommit(
        () -> {
          follow(begun);
          log.info(
              "{} now encrypts what it stores. 'redrive-cli encrypt' does so for what it stored before.",
              consumer);
        });
  }

  /** Throws {@link CipherException} while the instance must wait. Call it after each heartbeat. */
  public void requireKey() {
    ciphertexts.requireRecovered();
    codec.requireKey();
  }

  /**
   * Notes that something waits because it cannot be decrypted, and gives the words for that.
   *
   * @throws CipherException the failure itself, if it is the cipher's and not that value's
   */
  public synchronized String unreadable(String what, CipherException failure) {
    if (!failure.isAboutOneValue()) {
      throw failure;
    }
    String words = "%s is %s, so it waits".formatted(what, failure.getMessage());
    long now = System.nanoTime();
    if (!showsUnreadable() || now - loggedAt >= UNREADABLE_SHOWN) {
      log.warn("In {}, {}. It goes on when an instance has its key.", consumer, words);
      loggedAt = now;
    }
    unreadable = words;
    unreadableAt = now;
    return words;
  }

  /** What people are to be told of this instance's encryption. */
  public List<String> notices() {
    return Stream.concat(notEncrypting().stream(), cannotDecrypt().stream()).toList();
  }

  /** Why it stores in clear although it has a cipher. */
  public synchronized Optional<String> notEncrypting() {
    return Optional.ofNullable(inClearBecause);
  }

  /** What has lately had to wait because it does not decrypt. */
  public synchronized Optional<String> cannotDecrypt() {
    return Optional.ofNullable(showsUnreadable() ? unreadable : null);
  }

  private boolean showsUnreadable() {
    return unreadable != null && System.nanoTime() - unreadableAt < UNREADABLE_SHOWN;
  }

  private void follow(byte @Nullable [] stored) {
    boolean changed;
    synchronized (this) {
      changed = !Arrays.equals(stored, keyCheck);
      keyCheck = stored;
      inClearBecause = null;
    }
    if (changed || codec.isRefused()) {
      codec.follow(consumer, stored);
    }
  }

  private synchronized void waitFor(String instance) {
    keyCheck = null;
    codec.follow(consumer, null);
    if (inClearBecause == null) {
      log.warn(
          "{} stores in clear for now, since its instance {} has no cipher. It begins to encrypt once every instance has one.",
          consumer,
          instance);
    }
    inClearBecause = "stores in clear until instance " + instance + " has a cipher or has stopped";
  }
}
