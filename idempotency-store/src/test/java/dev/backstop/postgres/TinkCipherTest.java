package dev.backstop.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.RegistryConfiguration;
import com.google.crypto.tink.TinkJsonProtoKeysetFormat;
import com.google.crypto.tink.aead.AeadConfig;
import com.google.crypto.tink.aead.PredefinedAeadParameters;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("InlineMeInliner") // the replacements are only in the newest Tink
class TinkCipherTest {
  private static final byte[] CARD = "4111111111111111".getBytes(UTF_8);
  private static final byte[] ROW = {1};
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private Path file;
  private KeysetHandle keyset;

  @BeforeEach
  void makeKeyset(@TempDir Path directory) throws GeneralSecurityException {
    AeadConfig.register();
    file = directory.resolve("keyset.json");
    keyset = KeysetHandle.generateNew(PredefinedAeadParameters.AES256_GCM);
  }

  @Test
  void newPrimaryKeyIsPickedUpAndTheOldOneStillDecrypts() throws Exception {
    Files.writeString(file, inClear(keyset));
    PayloadCipher cipher = TinkCipher.fromKeyset(file);
    byte[] old = cipher.encrypt(CARD, ROW);
    assertThatThrownBy(() -> cipher.decrypt(old, new byte[] {2}))
        .isInstanceOf(GeneralSecurityException.class);

    Files.writeString(file, inClear(rotated()));
    await().atMost(PATIENCE).until(() -> cipher.currentKeyId().equals("7"));

    assertThat(cipher.decrypt(old, ROW)).isEqualTo(CARD);
    Aead oldKey = keyset.getPrimitive(RegistryConfiguration.get(), Aead.class);
    assertThatThrownBy(() -> oldKey.decrypt(cipher.encrypt(CARD, ROW), ROW))
        .isInstanceOf(GeneralSecurityException.class);
  }

  @Test
  void kmsIsCalledOnlyForANewFileAndItsOutageLeavesTheKeysInUse() throws Exception {
    Aead wrapper =
        KeysetHandle.generateNew(PredefinedAeadParameters.AES128_GCM)
            .getPrimitive(RegistryConfiguration.get(), Aead.class);
    FakeKms.key = wrapper;
    FakeKms.CALLS.set(0);
    Files.writeString(
        file, TinkJsonProtoKeysetFormat.serializeEncryptedKeyset(keyset, wrapper, new byte[0]));
    PayloadCipher cipher = TinkCipher.fromWrappedKeyset(file, FakeKms.URI);
    byte[] old = cipher.encrypt(CARD, ROW);
    assertThat(cipher.decrypt(old, ROW)).isEqualTo(CARD);
    assertThat(FakeKms.CALLS).hasValue(1);
    assertFails(TinkCipher.fromKeyset(file), "is wrapped by a KMS");
    assertFails(
        TinkCipher.fromWrappedKeyset(file, "other-kms://x"), "no KMS client takes that URI");

    FakeKms.key = null;
    assertFails(TinkCipher.fromWrappedKeyset(file, FakeKms.URI), "access denied");
    Files.writeString(
        file, TinkJsonProtoKeysetFormat.serializeEncryptedKeyset(rotated(), wrapper, new byte[0]));
    await()
        .atMost(PATIENCE)
        .until(() -> Arrays.equals(cipher.decrypt(old, ROW), CARD) && FakeKms.CALLS.get() > 2);

    FakeKms.key = wrapper;
    await().atMost(PATIENCE).until(() -> cipher.currentKeyId().equals("7"));
  }

  @Test
  void fileThatCannotBeUsedIsNamedAndNeverQuoted() throws Exception {
    String json = inClear(keyset);
    assertFails(TinkCipher.fromKeyset(file), file + " does not exist");
    assertFails(TinkCipher.fromKeyset(Path.of(json)), "(not shown)");
    Files.writeString(file, json);
    assertFails(TinkCipher.fromWrappedKeyset(file, FakeKms.URI), "give no KMS key");
    Files.writeString(file, json.substring(0, json.length() - 20));
    assertFails(TinkCipher.fromKeyset(file), "is no Tink keyset in JSON");
  }

  @Test
  void withoutTinkItNamesTheDependency() throws Exception {
    URL[] store = {TinkCipher.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader loader = new URLClassLoader(store, ClassLoader.getPlatformClassLoader())) {
      assertThatThrownBy(
              () ->
                  loader
                      .loadClass(TinkCipher.class.getName())
                      .getMethod("fromKeyset", Path.class)
                      .invoke(null, file))
          .cause()
          .hasMessageContaining("add the dependency com.google.crypto.tink:tink");
    }
  }

  private static void assertFails(PayloadCipher cipher, String words) {
    assertThatThrownBy(() -> cipher.encrypt(CARD, ROW))
        .isInstanceOf(GeneralSecurityException.class)
        .hasMessageContaining(words)
        .hasMessageNotContaining("keyData")
        .hasNoCause();
  }

  private KeysetHandle rotated() throws GeneralSecurityException {
    return KeysetHandle.newBuilder(keyset)
        .addEntry(
            KeysetHandle.generateEntryFromParameters(PredefinedAeadParameters.AES256_GCM)
                .withFixedId(7)
                .makePrimary())
        .build();
  }

  private static String inClear(KeysetHandle keyset) throws GeneralSecurityException {
    return TinkJsonProtoKeysetFormat.serializeKeyset(keyset, InsecureSecretKeyAccess.get());
  }
}
