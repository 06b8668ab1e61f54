package dev.backstop.it.docs;

import dev.backstop.Credentials;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import java.nio.file.Path;
import java.util.Map;

/** The code in docs/secrets.md. */
final class SecretSnippets {
  private SecretSnippets() {}

  interface CachedSecrets {
    Map<String, String> get(String name);
  }

  static PostgresStore store() {
    PostgresStore store =
        PostgresStore.builder()
            .url("postgres://ledger@db.example.com/shop")
            .credentials(Credentials.fromFile(Path.of("/run/secrets/db/password")))
            .build();
    return store;
  }

  static void supplier(KafkaSource.Builder builder, CachedSecrets cache) {
    builder.credentials(
        () -> {
          Map<String, String> secret = cache.get("prod/ledger");
          return new Credentials(secret.get("username"), secret.get("password"));
        });
  }
}
