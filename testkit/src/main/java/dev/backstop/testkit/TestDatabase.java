package dev.backstop.testkit;

import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.Store;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One test's database: that of the application's store, or else a new one. Thread-safe. */
final class TestDatabase implements AutoCloseable {
  private @Nullable Store applicationStore;
  private @Nullable DataSource applicationPool;
  private @Nullable String ownUrl;
  private @Nullable PostgresStore ownStore;

  /** From here on, the test's statements see what this store's handlers write. */
  synchronized void follow(Store store) {
    DataSource pool = store.dataSource().orElse(null);
    // A store on the test's own database may close before the test has asked its questions.
    if (pool != null && !urlOf(pool).equals(ownUrl)) {
      applicationStore = store;
      applicationPool = pool;
    }
  }

  synchronized String url() {
    if (applicationPool != null) {
      return urlOf(applicationPool);
    }
    if (ownUrl == null) {
      ownUrl = BackstopExtension.createDatabase();
    }
    return ownUrl;
  }

  synchronized Store store() {
    if (applicationStore != null) {
      return applicationStore;
    }
    if (ownStore == null) {
      ownStore = PostgresStore.open(url());
    }
    return ownStore;
  }

  /** A connection on which each statement commits, whatever the application's pool prefers. */
  synchronized Connection connect() throws SQLException {
    Connection connection =
        applicationPool == null
            ? DriverManager.getConnection(url())
            : applicationPool.getConnection();
    connection.setAutoCommit(true);
    return connection;
  }

  @Override
  public synchronized void close() {
    if (ownStore != null) {
      ownStore.close();
    }
  }

  private static String urlOf(DataSource pool) {
    try (Connection connection = pool.getConnection()) {
      return connection.getMetaData().getURL();
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot reach the store's database: " + e.getMessage(), e);
    }
  }
}
