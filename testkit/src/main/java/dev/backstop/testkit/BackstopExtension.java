package dev.backstop.testkit;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Outbox;
import dev.backstop.spi.OutboxHost;
import dev.backstop.spi.Store;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Runs handlers on real PostgreSQL with no broker. Declare it as a field with {@code
 * RegisterExtension}. Each test gets an empty database on a server that the whole JVM shares. A
 * Spring Boot test whose application has a store uses the application's database instead.
 */
public final class BackstopExtension implements BeforeEachCallback, AfterEachCallback {
  private static @Nullable LocalPostgres server; // ends with the JVM

  private final List<TestConsumer> consumers = new ArrayList<>();
  private final List<TestOutbox> outboxes = new ArrayList<>();
  private volatile TestDatabase database = new TestDatabase();
  private boolean sendsToBrokers;

  /** An extension that starts nothing until it is used. */
  public BackstopExtension() {}

  /**
   * Lets consumers and outboxes really send to their destinations, for a test that runs its own
   * broker.
   */
  public synchronized BackstopExtension sendingToBrokers() {
    sendsToBrokers = true;
    return this;
  }

  /**
   * Creates a database that outlives a test, as a cached Spring context needs, and gives its URL.
   */
  public static synchronized String createDatabase() {
    if (server == null) {
      server = LocalPostgres.start();
    }
    return server.createDatabase();
  }

  /** The URL of this test's database. That of a database which the testkit made names its user. */
  public String jdbcUrl() {
    return database.url();
  }

  /** Runs statements, such as a schema, in this test's database. */
  public void execute(String sql) {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalArgumentException("The statement failed: " + e.getMessage(), e);
    }
  }

  /** Runs a query in this test's database, and gives its first column. */
  public <V> List<@Nullable V> query(Class<V> type, String sql, @Nullable Object... args) {
    try (Connection connection = database.connect();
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
   * source, store and meter registry, records what it publishes, and turns the consumer's breaker
   * off.
   */
  public synchronized TestConsumer start(ConsumerBuilder<?> consumer) {
    return startOn(database.store(), consumer);
  }

  /**
   * Like {@link #start(ConsumerBuilder)}, on the application's store, which it leaves open. That
   * store's database becomes this test's.
   */
  public synchronized TestConsumer start(ConsumerBuilder<?> consumer, Store store) {
    database.follow(store);
    return startOn(store, consumer);
  }

  /**
   * Starts an outbox on this test's database, until the test ends. It replaces the builder's store
   * and meter registry, and records what the outbox sends.
   */
  public synchronized TestOutbox start(Outbox.Builder outbox) {
    return startOutbox(
        standIn ->
            outbox
                .store(standIn.apply(database.store()))
                .meterRegistry(new SimpleMeterRegistry())
                .build()
                .start());
  }

  /**
   * Starts Spring's {@code BackstopOutbox} bean until the test ends, and records what it sends.
   *
   * @throws IllegalStateException if it is running, as it is unless {@code backstop.auto-startup}
   *     is false
   */
  public synchronized TestOutbox start(OutboxHost outbox) {
    return startOutbox(standIn -> OutboxHost.Tests.start(outbox, standIn));
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    if (OptionalDependency.isPresent("org.springframework.test.context.BootstrapWith")) {
      SpringTests.storeOf(context).ifPresent(database::follow);
    }
  }

  @Override
  public synchronized void afterEach(ExtensionContext context) {
    consumers.forEach(TestConsumer::close);
    consumers.clear();
    outboxes.forEach(TestOutbox::close);
    outboxes.clear();
    database.close();
    database = new TestDatabase();
  }

  private TestConsumer startOn(Store store, ConsumerBuilder<?> consumer) {
    TestConsumer started = new TestConsumer(consumer, store, sendsToBrokers);
    consumers.add(started);
    return started;
  }

  private TestOutbox startOutbox(Function<UnaryOperator<Store>, Outbox> start) {
    TestOutbox started = new TestOutbox(start, sendsToBrokers);
    outboxes.add(started);
    return started;
  }
}
