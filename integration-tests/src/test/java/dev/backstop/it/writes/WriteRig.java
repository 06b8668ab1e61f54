package dev.backstop.it.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.MessageHandler;
import dev.backstop.RetryPolicy;
import dev.backstop.it.support.ManualSource;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Trap;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A database and one consumer with no broker, so that a test decides which messages share a
 * transaction. One handler runs at a time, in the order of delivery, and has one attempt.
 */
final class WriteRig implements AutoCloseable {
  private static final String GATE = "gate ";

  final String url;

  private final FaultProxy proxy = FaultProxy.start(Servers.postgresPort());
  private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
  private final ManualSource source = new ManualSource();
  private final AtomicInteger handled = new AtomicInteger();
  private PostgresStore store;
  private BackstopConsumer consumer;

  WriteRig(String schema) {
    this(Servers.createDatabase(), schema);
  }

  WriteRig(String url, String schema) {
    this.url = url;
    toClose.push(() -> Servers.dropDatabase(url));
    toClose.push(proxy);
    execute(schema);
  }

  static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  /** The URL that a store needs for {@link #deliverAsOneGroup} to work. */
  String storeUrl() {
    return proxy.jdbcUrl(url);
  }

  /** Opens the store, if the usual one will not do. */
  WriteRig store(PostgresStore.Builder builder) {
    store = closing(builder.build());
    return this;
  }

  PostgresStore store() {
    if (store == null) {
      store(PostgresStore.builder().url(storeUrl()));
    }
    return store;
  }

  /** Gives the database a default for connections that are opened from here on. */
  WriteRig defaultTo(String setting, String value) {
    execute(
        "alter database %s set %s = '%s'"
            .formatted(query("select current_database()").get(0), setting, value));
    return this;
  }

  WriteRig start(MessageHandler<String> handler) {
    return start(handler, builder -> builder);
  }

  WriteRig start(MessageHandler<String> handler, UnaryOperator<ConsumerBuilder<String>> settings) {
    ConsumerBuilder<String> builder =
        BackstopConsumer.builder(Servers.uniqueName("writer"), Decoder.text())
            .source(source)
            .store(store())
            .concurrency(1)
            .retry(attempts(1))
            .handler(
                (message, ctx) -> {
                  try {
                    if (message.payload().startsWith(GATE)) {
                      ctx.writeOnCommit("select length(?)", message.payload());
                    } else {
                      handler.handle(message, ctx);
                    }
                  } finally {
                    handled.incrementAndGet();
                  }
                });
    consumer = closing(settings.apply(builder).build()).start();
    return this;
  }

  static RetryPolicy attempts(int count) {
    return RetryPolicy.exponential(Duration.ofMillis(1), Duration.ofMillis(1)).maxAttempts(count);
  }

  BackstopConsumer consumer() {
    return consumer;
  }

  /** Returns once each message is done or dead. */
  void deliver(String... payloads) {
    deliver(List.of(payloads));
  }

  void deliver(List<String> payloads) {
    hand(payloads);
    awaitIdle();
  }

  /** Holds one commit up, so that the queued writes of these messages gather behind it. */
  void deliverAsOneGroup(List<String> payloads) throws InterruptedException {
    String gate = GATE + UUID.randomUUID();
    Trap held = proxy.holdBefore(gate);
    hand(List.of(gate));
    held.awaitSprung();
    // Once the handler of a further message has run, the last of these has been passed on.
    int expected = handled.get() + payloads.size() + 1;
    hand(payloads);
    hand(List.of(GATE));
    Rig.await(() -> assertThat(handled.get()).isGreaterThanOrEqualTo(expected));
    held.release();
    awaitIdle();
  }

  /** Delivers, and does not wait. */
  void hand(List<String> payloads) {
    source.hand(payloads);
  }

  void awaitIdle() {
    Rig.await(() -> assertThat(source.unacknowledged()).isZero());
    Rig.await(
        () -> assertThat(query("select from backstop.message where state = 'parked'")).isEmpty());
  }

  /** The payloads of the dead letters, sorted as text. */
  List<String> dead() {
    return deadLetters("encode(payload, 'escape')");
  }

  List<String> deadLetters(String expression) {
    return query(
        "select %s from backstop.message where state = 'dead' order by payload"
            .formatted(expression));
  }

  /** Each row, with a space between its columns. */
  List<String> query(String sql) {
    try (Connection connection = DriverManager.getConnection(url)) {
      return query(connection, sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static List<String> query(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      List<String> lines = new ArrayList<>();
      ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
      while (rows != null && rows.next()) {
        List<String> columns = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          columns.add(rows.getString(i));
        }
        lines.add(String.join(" ", columns));
      }
      return lines;
    }
  }

  void execute(String sql) {
    query(sql);
  }

  <C extends AutoCloseable> C closing(C resource) {
    toClose.push(resource);
    return resource;
  }

  @Override
  public void close() {
    while (!toClose.isEmpty()) {
      try {
        toClose.pop().close();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
