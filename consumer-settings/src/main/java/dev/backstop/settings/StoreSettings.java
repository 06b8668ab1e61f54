package dev.backstop.settings;

import dev.backstop.postgres.Migrations;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.settings.spi.SettingRecords;
import dev.backstop.settings.spi.StoreSection;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link PostgresStore}.
 *
 * <p>This record gains no components. Set anything else, such as credentials that rotate, on {@link
 * #toBuilder()}.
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
    return StoreSection.toBuilder(SettingRecords.read(this, StoreSection.SECTION, "store"));
  }

  /** Omits the URL and the password. */
  @Override
  public String toString() {
    return "StoreSettings[user=%s, schema=%s]".formatted(user, schema);
  }
}
