package dev.backstop.postgres.internal.tink;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.KmsClient;
import com.google.crypto.tink.KmsClients;
import com.google.crypto.tink.RegistryConfiguration;
import com.google.crypto.tink.TinkJsonProtoKeysetFormat;
import com.google.crypto.tink.aead.AeadConfig;
import dev.backstop.postgres.PayloadCipher;
import java.security.GeneralSecurityException;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** One version of a keyset. Each failure's message is the rest of a sentence about its file. */
@SuppressWarnings("InlineMeInliner") // the replacements are only in the newest Tink
final class Keyset implements PayloadCipher {
  private static final String WRAPPED_FIELD = "\"encryptedKeyset\"";

  private final Aead aead;
  private final String primaryId;

  private Keyset(KeysetHandle handle) throws GeneralSecurityException {
    try {
      AeadConfig.register();
      this.aead = handle.getPrimitive(RegistryConfiguration.get(), Aead.class);
      this.primaryId = Integer.toUnsignedString(handle.getPrimary().getId());
    } catch (GeneralSecurityException | RuntimeException e) {
      throw new GeneralSecurityException(
          "must hold only AEAD keys, such as AES256_GCM, and an enabled primary one", e);
    }
  }

  @SuppressWarnings("UnusedException") // the parser's failure could quote a key
  static PayloadCipher inClear(String json) throws GeneralSecurityException {
    if (json.contains(WRAPPED_FIELD)) {
      throw new GeneralSecurityException("is wrapped by a KMS; give the URI of that key too");
    }
    KeysetHandle handle;
    try {
      AeadConfig.register();
      handle = TinkJsonProtoKeysetFormat.parseKeyset(json, InsecureSecretKeyAccess.get());
    } catch (GeneralSecurityException | RuntimeException e) {
      throw new GeneralSecurityException(
          "is no Tink keyset in JSON; give the file as tinkey wrote it, whole and in UTF-8");
    }
    return new Keyset(handle);
  }

  static PayloadCipher wrapped(String json, String kmsKeyUri, @Nullable ClassLoader clients)
      throws GeneralSecurityException {
    if (!json.contains(WRAPPED_FIELD)) {
      throw new GeneralSecurityException(
          "is no wrapped Tink keyset in JSON; if it is in clear, give no KMS key");
    }
    KeysetHandle handle;
    try {
      AeadConfig.register();
      Aead wrapper = client(kmsKeyUri, clients).getAead(kmsKeyUri);
      handle = TinkJsonProtoKeysetFormat.parseEncryptedKeyset(json, wrapper, new byte[0]);
    } catch (GeneralSecurityException
        | RuntimeException
        | ServiceConfigurationError
        | LinkageError e) {
      throw new GeneralSecurityException(
          "cannot be unwrapped with %s: %s%s"
              .formatted(
                  kmsKeyUri, e.getMessage(), e.getCause() == null ? "" : " (" + e.getCause() + ")"),
          e);
    }
    return new Keyset(handle);
  }

  private static KmsClient client(String uri, @Nullable ClassLoader loader)
      throws GeneralSecurityException {
    try {
      return KmsClients.get(uri);
    } catch (GeneralSecurityException noneAdded) {
      for (KmsClient client : ServiceLoader.load(KmsClient.class, loader)) {
        if (client.doesSupport(uri)) {
          return client.withDefaultCredentials();
        }
      }
    }
    throw new GeneralSecurityException(
        "no KMS client takes that URI. Put one on the class path, such as tink-awskms or tink-gcpkms");
  }

  @Override
  public byte[] encrypt(byte[] plaintext, byte[] associatedData) throws GeneralSecurityException {
    return aead.encrypt(plaintext, associatedData);
  }

  @Override
  public byte[] decrypt(byte[] ciphertext, byte[] associatedData) throws GeneralSecurityException {
    return aead.decrypt(ciphertext, associatedData);
  }

  @Override
  public String currentKeyId() {
    return primaryId;
  }
}
