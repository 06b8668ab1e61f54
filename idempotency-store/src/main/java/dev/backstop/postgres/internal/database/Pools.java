package dev.backstop.postgres.internal.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import com.zaxxer.hikari.util.DriverDataSource;
import dev.backstop.BackstopException;
import dev.backstop.Credentials;
import dev.backstop.spi.CurrentCredentials;
import dev.backstop.spi.StoreUnavailableException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens the store's own pool, and asks HikariCP about the application's. */
public final class Pools {
  private Pools() {}

  /** Opens a pool, failing at once if the first connection does. */
  public static HikariDataSource open(
      DatabaseUrl url,
      @Nullable String user,
      @Nullable String password,
      int size,
      Duration timeout) {
    HikariConfig config = config(size, timeout);
    config.setDriverClassName(url.driver());
    config.setJdbcUrl(url.jdbcUrl);
    config.setUsername(url.user != null ? url.user : user);
    config.setPassword(url.password != null ? url.password : password);
    return connect(url, () -> new HikariDataSource(config));
  }

  /** Like {@link #open}, but asks for the credentials before each new connection. */
  public static HikariDataSource openRotating(
      DatabaseUrl url,
      @Nullable String user,
      Supplier<Credentials> supplier,
      int size,
      Duration timeout) {
    // The driver prefers what the URL says, so the rotation would silently never arrive.
    if (url.hasPassword()) {
      throw new BackstopException(
          "The database URL has a password, and a file or a supplier gives one too. Remove it from the URL.");
    }
    CurrentCredentials credentials =
        new CurrentCredentials("PostgreSQL at " + url.address, supplier);
    String firstUser = credentials.get().user();
    if (firstUser != null && (user != null || url.hasUser())) {
      throw new BackstopException(
          "The database's user is named by the URL or the setting 'user', and by a file or a supplier too. Keep one.");
    }
    HikariConfig config = config(size, timeout);
    DataSource driver =
        new DriverDataSource(
            url.jdbcUrl,
            url.driver(),
            config.getDataSourceProperties(),
            url.user != null ? url.user : user,
            null);
    config.setDataSource(new RotatingDataSource(driver, credentials));
    return connect(
        url,
        () ->
            firstUser == null
                ? new HikariDataSource(config)
                : RotatingUserPool.open(config, credentials, firstUser));
  }

  private static HikariConfig config(int size, Duration timeout) {
    HikariConfig config = new HikariConfig();
    config.setPoolName("backstop");
    config.setMaximumPoolSize(size);
    config.setMinimumIdle(1);
    config.setConnectionTimeout(timeout.toMillis());
    config.setValidationTimeout(Math.max(250, timeout.toMillis() / 2));
    String seconds = Long.toString(Math.max(1, timeout.toSeconds()));
    config.addDataSourceProperty("connectTimeout", seconds);
    // Bounds the login; once connected, each loan has its own limit.
    config.addDataSourceProperty("socketTimeout", Long.toString(Math.max(5, timeout.toSeconds())));
    config.addDataSourceProperty("tcpKeepAlive", "true");
    config.addDataSourceProperty("ApplicationName", "backstop");
    return config;
  }

  private static HikariDataSource connect(DatabaseUrl url, Supplier<HikariDataSource> pool) {
    try {
      return pool.get();
    } catch (RuntimeException e) {
      throw new StoreUnavailableException(
          "Cannot connect to PostgreSQL at %s: %s. %s"
              .formatted(url.address, SqlErrors.describe(e), remedy(SqlErrors.state(e))),
          e);
    }
  }

  /** The pool's size, if it tells. */
  public static Optional<Integer> sizeOf(DataSource dataSource) {
    return hikari(dataSource).map(HikariDataSource::getMaximumPoolSize).filter(size -> size > 0);
  }

  static Optional<Integer> activeIn(DataSource dataSource) {
    return hikari(dataSource)
        .map(HikariDataSource::getHikariPoolMXBean)
        .map(HikariPoolMXBean::getActiveConnections);
  }

  private static Optional<HikariDataSource> hikari(DataSource dataSource) {
    try {
      return dataSource.isWrapperFor(HikariDataSource.class)
          ? Optional.of(dataSource.unwrap(HikariDataSource.class))
          : Optional.empty();
    } catch (SQLException e) {
      return Optional.empty();
    }
  }

  private static String remedy(String state) {
    if (state.startsWith("28") || state.equals("08004")) {
      return "Check the user and the password.";
    }
    return state.equals("3D000")
        ? "Create the database, or correct its name."
        : "Check the address, and that the server is running.";
  }
}
