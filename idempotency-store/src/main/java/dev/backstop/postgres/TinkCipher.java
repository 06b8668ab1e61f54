package dev.backstop.postgres;

import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.internal.tink.KeysetFile;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import org.jspecify.annotations.Nullable;

/**
 * A cipher on a Google Tink keyset of AEAD keys, in Tink's JSON format. It needs {@code
 * com.google.crypto.tink:tink} on the class path.
 *
 * <p>It encrypts under the keyset's primary key, and decrypts under any that is enabled. The file
 * is read at the first use, and again within a few seconds of each change. If it then cannot be
 * used, the keys that were read before stay in use.
 */
public final class TinkCipher implements PayloadCipher {
  private final KeysetFile file;

  private TinkCipher(Path keyset, @Nullable String kmsKeyUri) {
    try {
      Class.forName("com.google.crypto.tink.Aead", false, TinkCipher.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(
          "a keyset needs Google Tink; add the dependency com.google.crypto.tink:tink", e);
    }
    this.file = new KeysetFile(requireNonNull(keyset, "keyset"), kmsKeyUri);
  }

  /** A cipher on a keyset that the file holds in clear. Guard the file as you would a password. */
  public static TinkCipher fromKeyset(Path keyset) {
    return new TinkCipher(keyset, null);
  }

  /**
   * A cipher on a keyset that is wrapped by a key in a key management service (KMS). The KMS is
   * called only when the file is read.
   *
   * @param kmsKeyUri such as {@code aws-kms://arn:aws:kms:...}. Its client is one that you have
   *     added to Tink's {@code KmsClients}, or else one on the class path with its default
   *     credentials.
   */
  public static TinkCipher fromWrappedKeyset(Path keyset, String kmsKeyUri) {
    return new TinkCipher(keyset, requireNonNull(kmsKeyUri, "kmsKeyUri"));
  }

  @Override
  public byte[] encrypt(byte[] plaintext, byte[] associatedData) throws GeneralSecurityException {
    return file.keys().encrypt(plaintext, associatedData);
  }

  @Override
  public byte[] decrypt(byte[] ciphertext, byte[] associatedData) throws GeneralSecurityException {
    return file.keys().decrypt(ciphertext, associatedData);
  }

  /** The primary key's id, as {@code tinkey list-keyset} shows it. */
  @Override
  public String currentKeyId() {
    try {
      return file.keys().currentKeyId();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }
}
