package dev.backstop.spring;

import com.zaxxer.hikari.HikariDataSource;
import dev.backstop.BackstopException;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;

/** Finds the application's DataSource, and makes sure that handlers cannot exhaust it. */
final class ApplicationPool {
  private static final int SMALLEST = 3;

  private ApplicationPool() {}

  static DataSource checked(ObjectProvider<DataSource> pools, @Nullable Integer share) {
    DataSource pool = pools.getIfUnique();
    if (pool == null) {
      throw new BackstopException(
          "Backstop needs one DataSource. Set spring.datasource.url, or mark the one that handlers write to @Primary.");
    }
    Integer size = sizeOf(pool);
    if (size == null) {
      if (share == null) {
        throw new BackstopException(
            "The DataSource does not tell its size. Set backstop.store.pool-size to it, so that handlers cannot take every connection.");
      }
    } else if (size < SMALLEST) {
      throw new BackstopException(
          "The DataSource has %d connections, and 2 are kept from handlers. Raise spring.datasource.hikari.maximum-pool-size to at least %d."
              .formatted(size, SMALLEST));
    } else if (share != null && share > size) {
      throw new BackstopException(
          "backstop.store.pool-size (%d) exceeds the DataSource's %d connections, so handlers could take them all. Lower or remove it."
              .formatted(share, size));
    }
    return pool;
  }

  private static @Nullable Integer sizeOf(DataSource pool) {
    try {
      return pool.isWrapperFor(HikariDataSource.class)
          ? pool.unwrap(HikariDataSource.class).getMaximumPoolSize()
          : null;
    } catch (SQLException e) {
      return null;
    }
  }
}
