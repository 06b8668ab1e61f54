package dev.backstop.settings;

import dev.backstop.postgres.Migrations;
import dev.backstop.postgres.PostgresStore;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link PostgresStore}.
 *
 * @param url A jdbc:postgresql:// or postgres:// URL, for a pool of the store's own.
 * @param user The role to connect as, unless the URL names one.
 * @param password The role's password, unless the URL has one.
 * @param poolSize The most connections. Default 16, or the size of the application's pool.
 * @param connectionTimeout How long the store's own pool waits for a connection. Default 5s.
 * @param schema The schema that holds Backstop's tables. Default backstop.
 * @param migrations Whether to apply migrations or only validate the schema. Default apply.
 */
public record StoreSettings(
    @Nullable String url,
    @Nullable String user,
    @Nullable String password,
    @Nullable Integer poolSize,
    @Nullable Duration connectionTimeout,
    @Nullable String schema,
    @Nullable Migrations migrations) {

  /** Nothing set. */
  public static final StoreSettings DEFAULTS =
      new StoreSettings(null, null, null, null, null, null, null);

  /**
   * A builder with these settings. Without a URL it still needs a data source.
   *
   * @throws SettingsException listing every value that is refused
   */
  public PostgresStore.Builder toBuilder() {
    PostgresStore.Builder store = PostgresStore.builder();
    Problems problems = new Problems("store");
    problems.set("url", url, store::url);
    problems.set("user", user, store::user);
    problems.set("password", password, store::password);
    problems.set("pool-size", poolSize, store::poolSize);
    problems.set("connection-timeout", connectionTimeout, store::connectionTimeout);
    problems.set("schema", schema, store::schema);
    problems.set("migrations", migrations, store::migrations);
    problems.throwIfAny();
    return store;
  }

  /** Omits the URL and the password. */
  @Override
  public String toString() {
    return "StoreSettings[user=%s, schema=%s]".formatted(user, schema);
  }
}
