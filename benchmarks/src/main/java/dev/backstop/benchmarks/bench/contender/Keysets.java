package dev.backstop.benchmarks.bench.contender;

import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.TinkJsonProtoKeysetFormat;
import com.google.crypto.tink.aead.AeadConfig;
import com.google.crypto.tink.aead.PredefinedAeadParameters;
import dev.backstop.postgres.PayloadCipher;
import dev.backstop.postgres.TinkCipher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;

/** One AES-256-GCM keyset for all the runs in this JVM. */
final class Keysets {
  private static final Path FILE = create();

  private Keysets() {}

  static PayloadCipher cipher() {
    return TinkCipher.fromKeyset(FILE);
  }

  @SuppressWarnings("InlineMeInliner") // the replacements are only in the newest Tink
  private static Path create() {
    try {
      AeadConfig.register();
      Path file = Files.createTempFile("backstop-bench-", ".json");
      file.toFile().deleteOnExit();
      return Files.writeString(
          file,
          TinkJsonProtoKeysetFormat.serializeKeyset(
              KeysetHandle.generateNew(PredefinedAeadParameters.AES256_GCM),
              InsecureSecretKeyAccess.get()));
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }
}
