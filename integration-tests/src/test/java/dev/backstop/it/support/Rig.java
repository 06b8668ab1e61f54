package dev.backstop.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.BatchHandler;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.RetryPolicy;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/**
 * One test's database, store and channel. Payloads are text such as {@code a-1}: the part before
 * the dash is the ordering key, and the whole is the idempotency key. The ledger has no unique
 * constraint, so it shows every duplicate.
 */
public final class Rig implements AutoCloseable {
  public static final Duration PATIENCE = Duration.ofSeconds(90);
  public static final String BOOK = "insert into ledger (payload) values (?)";
  public static final MessageHandler<String> BOOKING =
      (message, ctx) -> ctx.writeOnCommit(BOOK, message.payload());

  public final String name = Servers.uniqueName("consumer");
  public final MeterRegistry meters = new SimpleMeterRegistry();
  public final String url;
  public final Channel channel;
  public final PostgresStore store;

  private final Deque<AutoCloseable> toClose = new ArrayDeque<>();

  public Rig(Broker broker) {
    this(broker, Servers.createDatabase());
    toClose.addLast(() -> Servers.dropDatabase(url));
  }

  /** On Citus, the inbox and the ledger are distributed. */
  public Rig(Broker broker, String url) {
    this(broker, url, Citus.holds(url));
  }

  public Rig(Broker broker, String url, boolean distributed) {
    this.url = url;
    this.channel = new Channel(broker);
    if (distributed) {
      Citus.distributeStore(url);
    }
    this.store = closing(PostgresStore.open(url));
    execute("create table ledger (n bigint generated always as identity, payload text not null)");
    if (distributed) {
      execute("select create_distributed_table('ledger', 'payload')");
    }
  }

  public static String keyOf(String payload) {
    return payload.split("-", 2)[0];
  }

  /** {@code k0-0, k1-0, ... k0-1, ...} */
  public static List<String> payloads(int keys, int perKey) {
    return IntStream.range(0, keys * perKey)
        .mapToObj(i -> "k" + i % keys + "-" + i / keys)
        .toList();
  }

  public static void await(ThrowingRunnable assertion) {
    Awaitility.await()
        .atMost(PATIENCE)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(40))
        .untilAsserted(assertion);
  }

  public static void await(CountDownLatch latch) throws InterruptedException {
    assertThat(latch.await(PATIENCE.toSeconds(), TimeUnit.SECONDS))
        .as("the awaited event happened")
        .isTrue();
  }

  /** A consumer with quick retries and three attempts. */
  public ConsumerBuilder<String> consumer(MessageHandler<String> handler) {
    return consumer(Decoder.text(), handler).idempotencyKey(Message::payload);
  }

  public <T> ConsumerBuilder<T> consumer(Decoder<T> decoder, MessageHandler<T> handler) {
    return withoutHandler(decoder).handler(handler);
  }

  /** The same, for a batch handler. */
  public ConsumerBuilder<String> batches(
      int maxSize, Duration maxWait, BatchHandler<String> handler) {
    return withoutHandler(Decoder.text())
        .idempotencyKey(Message::payload)
        .batchHandler(maxSize, maxWait, handler);
  }

  public <T> ConsumerBuilder<T> withoutHandler(Decoder<T> decoder) {
    return BackstopConsumer.builder(name, decoder)
        .source(channel.source())
        .store(store)
        .retry(
            RetryPolicy.exponential(Duration.ofMillis(20), Duration.ofMillis(100)).maxAttempts(3))
        .drainTimeout(Duration.ofSeconds(5))
        .meterRegistry(meters);
  }

  public BackstopConsumer start(ConsumerBuilder<?> consumer) {
    return closing(consumer.build()).start();
  }

  public BackstopConsumer start(MessageHandler<String> handler) {
    return start(consumer(handler));
  }

  /** A proxy in front of the shared PostgreSQL. */
  public FaultProxy proxy() {
    return closing(FaultProxy.start(Servers.postgresPort()));
  }

  /** The same database by way of the proxy. */
  public PostgresStore storeBehind(FaultProxy proxy) {
    return closing(
        PostgresStore.builder()
            .url(proxy.jdbcUrl(url))
            .connectionTimeout(Duration.ofSeconds(1))
            .build());
  }

  /** Closes it with the rig, last in first out. */
  public <C extends AutoCloseable> C closing(C resource) {
    toClose.push(resource);
    return resource;
  }

  public void send(String... payloads) {
    send(List.of(payloads));
  }

  public void send(List<String> payloads) {
    channel.send(payloads, Rig::keyOf);
  }

  /** What is booked, in the order of booking. */
  public List<String> ledger() {
    return query("select payload from ledger order by n");
  }

  /** Waits until exactly these are booked, and then checks each key's order where there is one. */
  public void awaitLedger(List<String> expected) {
    await(
        () ->
            assertThat(ledger().stream().sorted().toList())
                .isEqualTo(expected.stream().sorted().toList()));
    if (channel.broker.ordered()) {
      assertThat(byKey(ledger())).isEqualTo(byKey(expected));
    }
  }

  public void awaitLedger(String... expected) {
    awaitLedger(List.of(expected));
  }

  /** Waits until the broker has nothing left to deliver and nothing is parked. */
  public void awaitIdle() {
    awaitAcknowledged();
    await(() -> assertThat(stored("parked")).isEmpty());
  }

  public void awaitAcknowledged() {
    await(() -> assertThat(channel.unacknowledged(name)).isZero());
  }

  /** The payloads that are {@code parked} or {@code dead}, oldest first. */
  public List<String> stored(String state) {
    return query(
        "select encode(payload, 'escape') from backstop.message where state = ? order by id",
        state);
  }

  /** Each dead letter as {@code payload kind attempts}. */
  public List<String> deadLetters() {
    return query(
        "select concat_ws(' ', encode(payload, 'escape'), kind, attempts) from backstop.message where state = 'dead' order by id");
  }

  /** The sum of {@code backstop.messages} with this outcome. */
  public long counted(String outcome) {
    return (long) meters.get("backstop.messages").tag("outcome", outcome).counter().count();
  }

  /** Clears every dead letter's need for a fix and these risks, and redrives them to the end. */
  public Redrive redriveAll(Risk... accepted) {
    Operator operator = store.triage().as("on-call");
    operator.markFixed(Filter.all(), "deployed");
    for (Risk risk : accepted) {
      operator.approve(Filter.all(), risk, "checked");
    }
    long id = operator.plan(Filter.all(), RedriveOptions.defaults().canary(0)).id().orElseThrow();
    operator.confirm(id, "try again");
    await(
        () ->
            assertThat(store.triage().redrive(id))
                .matches(run -> run.state().ended() && run.inFlight() == 0));
    return store.triage().redrive(id);
  }

  /** The first column of each row, as text. */
  public List<String> query(String sql, Object... args) {
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < args.length; i++) {
        statement.setObject(i + 1, args[i]);
      }
      statement.execute();
      return firstColumn(statement);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Of a statement that has run. Empty if it gave no rows. */
  static List<String> firstColumn(Statement statement) throws SQLException {
    List<String> column = new ArrayList<>();
    ResultSet rows = statement.getResultSet();
    while (rows != null && rows.next()) {
      column.add(rows.getString(1));
    }
    return column;
  }

  public void execute(String sql, Object... args) {
    query(sql, args);
  }

  private static Map<String, List<String>> byKey(List<String> payloads) {
    return payloads.stream().collect(Collectors.groupingBy(Rig::keyOf));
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
