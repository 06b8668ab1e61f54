package dev.backstop.it.docs;

import dev.backstop.postgres.PostgresStore;
import dev.backstop.postgres.TinkCipher;
import java.nio.file.Path;

/** The code in docs/encryption.md. */
final class EncryptionSnippets {
  private EncryptionSnippets() {}

  static PostgresStore store() {
    PostgresStore store =
        PostgresStore.builder()
            .url("postgres://ledger@db.example.com/shop")
            .cipher(TinkCipher.fromKeyset(Path.of("/run/secrets/keyset.json")))
            .build();
    return store;
  }
}
