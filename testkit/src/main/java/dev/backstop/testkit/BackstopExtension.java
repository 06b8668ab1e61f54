package dev.backstop.testkit;

import dev.backstop.ConsumerBuilder;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.Store;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Runs handlers on real PostgreSQL with no broker. Declare it as a field with {@code
 * RegisterExtension}. Each test gets an empty database on a server that the whole JVM shares.
 */
public final class BackstopExtension implements AfterEachCallback {
  private static @Nullable LocalPostgres server; // ends with the JVM

  private final List<TestConsumer> consumers = new ArrayList<>();
  private @Nullable String jdbcUrl;
  private @Nullable PostgresStore store;

  /** An extension that starts nothing until it is used. */
  public BackstopExtension() {}

  /**
   * Creates a database that outlives a test, as a cached Spring context needs, and gives its URL.
   */
  public static synchronized String createDatabase() {
    if (server == null) {
      server = LocalPostgres.start();
    }
    return server.createDatabase();
  }

  /** The URL of this test's database, user included. */
  public synchronized String jdbcUrl() {
    if (jdbcUrl == null) {
      jdbcUrl = createDatabase();
    }
    return jdbcUrl;
  }

  /** Runs statements, such as a schema, in this test's database. */
  public void execute(String sql) {
    try (Connection connection = DriverManager.getConnection(jdbcUrl());
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalArgumentException("The statement failed: " + e.getMessage(), e);
    }
  }

  /** Runs a query in this test's database, and gives its first column. */
  public <V> List<@Nullable V> query(Class<V> type, String sql, @Nullable Object... args) {
    try (Connection connection = DriverManager.getConnection(jdbcUrl());
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < args.length; i++) {
        statement.setObject(i + 1, args[i]);
      }
      List<@Nullable V> values = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          values.add(rows.getObject(1, type));
        }
      }
      return values;
    } catch (SQLException e) {
      throw new IllegalArgumentException("The query failed: " + e.getMessage(), e);
    }
  }

  /**
   * Starts a consumer on this test's database, until the test ends. It replaces the builder's
   * source, store and meter registry, and turns the consumer's breaker off.
   */
  public synchronized TestConsumer start(ConsumerBuilder<?> consumer) {
    if (store == null) {
      store = PostgresStore.open(jdbcUrl());
    }
    return start(consumer, store);
  }

  /** Like {@link #start(ConsumerBuilder)}, on the application's store, which it leaves open. */
  public synchronized TestConsumer start(ConsumerBuilder<?> consumer, Store store) {
    TestConsumer started = new TestConsumer(consumer, store);
    consumers.add(started);
    return started;
  }

  @Override
  public synchronized void afterEach(ExtensionContext context) {
    consumers.forEach(TestConsumer::close);
    consumers.clear();
    if (store != null) {
      store.close();
    }
    store = null;
    jdbcUrl = null;
  }
}
