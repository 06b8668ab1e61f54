package dev.backstop.settings.spi;

import dev.backstop.postgres.Migrations;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.postgres.TinkCipher;
import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingSection;
import dev.backstop.spi.SettingValues;
import java.nio.file.Path;
import java.time.Duration;

/** The settings under {@code store}. {@link PostgresStore.Builder} checks them. */
public final class StoreSection {
  /** Every setting that is defined below. */
  public static final SettingSection SECTION = new SettingSection();

  public static final Setting<String> URL =
      SECTION.add(
          Setting.of(
                  "url",
                  String.class,
                  "A `jdbc:postgresql://` or `postgres://` URL. The store then opens its own"
                      + " pool, which Spring's transactions cannot join.")
              .otherwise("required, except that Spring uses the application's `DataSource`"));

  public static final Setting<String> USER =
      SECTION.add(
          Setting.of("user", String.class, "The role to connect as, unless the URL names one."));

  public static final Setting<String> PASSWORD =
      SECTION.add(
          Setting.of("password", String.class, "The role's password, unless the URL has one."));

  public static final Setting<String> USER_FILE = SECTION.add(CredentialFiles.USER_FILE);
  public static final Setting<String> PASSWORD_FILE = SECTION.add(CredentialFiles.PASSWORD_FILE);
  public static final Setting<Integer> POOL_SIZE =
      SECTION.add(
          Setting.of(
                  "pool-size",
                  Integer.class,
                  "The most connections, at least 3. Backstop keeps a quarter of them, and at"
                      + " least 2, for its own work. Handlers share the rest.")
              .byDefault(16)
              .otherwise("or the size of the application's HikariCP pool"));

  public static final Setting<Duration> CONNECTION_TIMEOUT =
      SECTION.add(
          Setting.of(
                  "connection-timeout",
                  Duration.class,
                  "How long the store's own pool waits for a connection.")
              .byDefault(Duration.ofSeconds(5)));

  public static final Setting<String> SCHEMA =
      SECTION.add(
          Setting.of("schema", String.class, "The schema that holds Backstop's tables.")
              .byDefault("backstop"));

  public static final Setting<Migrations> MIGRATIONS =
      SECTION.add(
          Setting.of(
                  "migrations",
                  Migrations.class,
                  "With `apply`, the start upgrades the schema. With `validate`, it only checks it.")
              .byDefault(Migrations.APPLY));

  public static final Setting<String> KEYSET_FILE =
      SECTION.add(
          Setting.of(
              "keyset-file",
              String.class,
              "A Google Tink keyset in JSON, with which what is stored of messages is encrypted."));

  public static final Setting<String> KMS_KEY_URI =
      SECTION.add(
          Setting.of(
              "kms-key-uri",
              String.class,
              "The key in a key management service that wraps `keyset-file`."));

  private StoreSection() {}

  /**
   * A builder with the settings that were given. Without a URL it still needs a data source.
   *
   * @throws dev.backstop.settings.SettingsException listing every value that is refused
   */
  public static PostgresStore.Builder toBuilder(SettingValues values) {
    PostgresStore.Builder store = PostgresStore.builder();
    RefusedSettings refused = new RefusedSettings("store");
    refused.apply(values, URL, store::url);
    refused.apply(values, USER, store::user);
    refused.apply(values, PASSWORD, store::password);
    refused.attempt(
        PASSWORD_FILE.key(), () -> CredentialFiles.ofStore(values).ifPresent(store::credentials));
    refused.apply(values, POOL_SIZE, store::poolSize);
    refused.apply(values, CONNECTION_TIMEOUT, store::connectionTimeout);
    refused.apply(values, SCHEMA, store::schema);
    refused.apply(values, MIGRATIONS, store::migrations);
    String kmsKeyUri = values.given(KMS_KEY_URI);
    refused.apply(
        values,
        KEYSET_FILE,
        file ->
            store.cipher(
                kmsKeyUri == null
                    ? TinkCipher.fromKeyset(Path.of(file))
                    : TinkCipher.fromWrappedKeyset(Path.of(file), kmsKeyUri)));
    if (kmsKeyUri != null && values.given(KEYSET_FILE) == null) {
      refused.add(KMS_KEY_URI.key(), "only unwraps a keyset; set keyset-file too");
    }
    refused.throwIfAny();
    return store;
  }
}
