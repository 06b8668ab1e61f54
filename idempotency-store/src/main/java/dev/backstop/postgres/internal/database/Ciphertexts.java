package dev.backstop.postgres.internal.database;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.PayloadCipher;
import dev.backstop.spi.StoredText;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Calls the store's cipher, if it has one. A stored ciphertext is the marker, the length of its
 * key's id in one byte, that id, and what the cipher gave. This is a storage format. Thread-safe.
 */
public final class Ciphertexts {
  // Neither JSON nor headers in clear can begin with 0xFF. Release 0.1.0 fails on such headers, and
  // so never runs or sends a message that it cannot decrypt.
  private static final byte[] MARKER = {(byte) 0xFF, 'B', 'K', 'S', 'T', 'O', 'P', 1};
  // Where an id's length would be, for a value in clear that itself begins with the marker.
  private static final int ESCAPED = 0xFF;
  private static final int MAX_KEY_ID = 200;
  private static final byte[] SELF_TEST = "backstop self-test".getBytes(US_ASCII);

  private final @Nullable PayloadCipher cipher;
  private volatile boolean failing;

  Ciphertexts(@Nullable PayloadCipher cipher) {
    this.cipher = cipher;
  }

  public boolean hasCipher() {
    return cipher != null;
  }

  /** Null without a cipher, and empty if the cipher does not name its keys. */
  public @Nullable String currentKeyId() {
    if (cipher == null) {
      return null;
    }
    String id;
    try {
      id = cipher.currentKeyId();
    } catch (RuntimeException e) {
      selfTest();
      throw outage(e.toString());
    }
    if (id.length() > MAX_KEY_ID || !id.chars().allMatch(c -> c >= ' ' && c <= '~')) {
      throw outage("its currentKeyId must be at most 200 characters of printable ASCII");
    }
    return id;
  }

  static boolean isCiphertext(byte[] stored) {
    return isMarked(stored) && idLength(stored) != ESCAPED;
  }

  /** The id of the key that a stored value is under; null if it is in clear. */
  static @Nullable String keyIdOf(byte[] stored) {
    return isCiphertext(stored)
        ? new String(stored, MARKER.length + 1, bodyStart(stored) - MARKER.length - 1, US_ASCII)
        : null;
  }

  /** The stored form of a value in clear, which {@link #open} cannot take for a ciphertext. */
  static byte[] inClear(byte[] value) {
    return isMarked(value) ? escaped(value) : value;
  }

  static byte[] escaped(byte[] value) {
    return marked(ESCAPED, new byte[0], value);
  }

  byte[] encrypt(byte[] plaintext, byte[] associatedData) {
    String id = currentKeyId();
    if (cipher == null || id == null) {
      throw new CipherException("No cipher is set, so nothing can be encrypted", false);
    }
    try {
      return marked(id.length(), id.getBytes(US_ASCII), cipher.encrypt(plaintext, associatedData));
    } catch (GeneralSecurityException | RuntimeException e) {
      selfTest();
      // Its message could quote the plaintext.
      throw outage(
          "encrypting %d bytes threw %s".formatted(plaintext.length, e.getClass().getName()));
    }
  }

  /** Decrypts a stored value, unless it is in clear. */
  byte[] open(byte[] stored, byte[] associatedData) {
    if (!isMarked(stored)) {
      return stored;
    }
    byte[] body = Arrays.copyOfRange(stored, bodyStart(stored), stored.length);
    String id = keyIdOf(stored);
    if (id == null) {
      return body;
    }
    String key = id.isEmpty() ? "" : " under key " + StoredText.line(id, MAX_KEY_ID, '?');
    if (cipher == null) {
      throw new CipherException("encrypted" + key + ", and no cipher is set here", true);
    }
    try {
      return requireNonNull(cipher.decrypt(body, associatedData));
    } catch (GeneralSecurityException | RuntimeException e) {
      selfTest();
      throw new CipherException("encrypted" + key + ", and the cipher here does not open it", true);
    }
  }

  /** Throws for as long as a cipher that has failed goes on failing. */
  void requireRecovered() {
    if (failing) {
      selfTest();
    }
  }

  /** Tells a cipher that is out of order from a value that it has no key for. */
  void selfTest() {
    if (cipher == null) {
      return;
    }
    byte[] back;
    try {
      back =
          cipher.decrypt(cipher.encrypt(SELF_TEST.clone(), SELF_TEST.clone()), SELF_TEST.clone());
    } catch (GeneralSecurityException | RuntimeException e) {
      throw outage(
          e instanceof GeneralSecurityException && e.getMessage() != null
              ? e.getMessage()
              : e.toString());
    }
    if (!Arrays.equals(back, SELF_TEST)) {
      throw outage("it does not decrypt what it has encrypted");
    }
    failing = false;
  }

  private CipherException outage(String why) {
    failing = true;
    return new CipherException("The cipher fails: " + StoredText.line(why, 300, ' '), false);
  }

  static boolean isMarked(byte[] stored) {
    return stored.length > MARKER.length
        && Arrays.equals(stored, 0, MARKER.length, MARKER, 0, MARKER.length);
  }

  private static int idLength(byte[] stored) {
    return Byte.toUnsignedInt(stored[MARKER.length]);
  }

  private static int bodyStart(byte[] stored) {
    int id = idLength(stored) == ESCAPED ? 0 : idLength(stored);
    return Math.min(stored.length, MARKER.length + 1 + id);
  }

  private static byte[] marked(int idLength, byte[] id, byte[] body) {
    return ByteBuffer.allocate(MARKER.length + 1 + id.length + body.length)
        .put(MARKER)
        .put((byte) idLength)
        .put(id)
        .put(body)
        .array();
  }
}
