package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Filter;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.Awaitility;

/**
 * A database, a topic and a real consumer called ledger. Until {@link #fix()}, the first word of a
 * payload says how it fails: down, bug, reject or doubt.
 */
final class Shop implements AutoCloseable {
  private static final Dependency PSP =
      Dependency.builder("psp").timeout(Duration.ofMinutes(1)).build();

  final String url = Servers.postgres().createDatabase();
  final Cli cli = Cli.withoutDatabase().with("BACKSTOP_DB_URL", url);
  final String topic = "payments-" + UUID.randomUUID();
  final AtomicInteger charges = new AtomicInteger();
  final AtomicInteger runs = new AtomicInteger();

  private final PostgresStore store = PostgresStore.open(url);
  private final KafkaProducer<byte[], byte[]> producer =
      new KafkaProducer<>(
          Map.of("bootstrap.servers", Servers.kafka().bootstrapServers()),
          new ByteArraySerializer(),
          new ByteArraySerializer());
  private final List<BackstopConsumer> running = new ArrayList<>();
  private volatile boolean fixed;

  Shop() {
    Servers.kafka().createTopic(topic, 1);
    execute("create table ledger (entry text not null)");
  }

  Shop start() {
    return start("ledger", builder -> builder);
  }

  Shop start(String name, UnaryOperator<ConsumerBuilder<String>> settings) {
    running.add(
        settings
            .apply(
                BackstopConsumer.builder(name, Decoder.text())
                    .source(
                        KafkaSource.builder()
                            .bootstrapServers(Servers.kafka().bootstrapServers())
                            .topics(topic)
                            .groupId(name + topic)
                            .properties(Map.of("fetch.max.wait.ms", 50))
                            .build())
                    .store(store)
                    .retry(
                        RetryPolicy.exponential(Duration.ofMillis(10), Duration.ofMillis(10))
                            .maxAttempts(1))
                    .handler(this::handle))
            .build()
            .start());
    return this;
  }

  private void handle(Message<String> message, HandlerContext ctx) throws Exception {
    runs.incrementAndGet();
    String entry = message.payload();
    switch (entry.split(" ")[0]) {
      case "down" -> failUnlessFixed(new TransientException("the bank is down"));
      case "bug" -> failUnlessFixed(new IllegalStateException("no currency"));
      case "reject" -> failUnlessFixed(new PermanentException(entry.substring("reject ".length())));
      case "doubt" ->
          entry += " " + ctx.callAtMostOnce(PSP, "charge", String.class, key -> charge());
      case "publish" -> ctx.publish(out(), OutgoingMessage.of("x".repeat(2000)));
      default -> {}
    }
    ctx.writeOnCommit("insert into ledger values (?)", entry);
  }

  KafkaDestination out() {
    return KafkaDestination.builder()
        .bootstrapServers(Servers.kafka().bootstrapServers())
        .topic(topic + "-out")
        .build();
  }

  private String charge() throws Exception {
    charges.incrementAndGet();
    failUnlessFixed(new SocketTimeoutException("no answer"));
    return "charged";
  }

  private void failUnlessFixed(Exception failure) throws Exception {
    if (!fixed) {
      throw failure;
    }
  }

  void fix() {
    fixed = true;
  }

  void stop() {
    running.forEach(BackstopConsumer::close);
    running.clear();
  }

  /** Sends each payload under a key of its own. */
  Shop send(String... payloads) {
    Stream.of(payloads)
        .forEach(
            payload -> send(UUID.randomUUID().toString().getBytes(UTF_8), payload.getBytes(UTF_8)));
    return this;
  }

  Shop sendMany(String word, int count) {
    return send(IntStream.range(0, count).mapToObj(i -> word + " " + i).toArray(String[]::new));
  }

  Shop sendKeyed(String key, String payload) {
    return send(key.getBytes(UTF_8), payload.getBytes(UTF_8));
  }

  Shop send(byte[] key, byte[] payload) {
    var record = new ProducerRecord<>(topic, key, payload);
    record.headers().add("token", "header-secret".getBytes(UTF_8));
    producer.send(record);
    return this;
  }

  boolean accepts(String otherTopic, int bytes) throws InterruptedException {
    try {
      return producer.send(new ProducerRecord<>(otherTopic, new byte[bytes])).get().hasOffset();
    } catch (ExecutionException e) {
      return false;
    }
  }

  Shop awaitDeadLetters(int count) {
    until(() -> store.triage().tally(Filter.all()).verdicts().total() == count);
    return this;
  }

  Shop awaitLedger(int count) {
    until(() -> ledger().size() == count);
    return this;
  }

  static void until(Callable<Boolean> condition) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .until(condition);
  }

  /** A field of the first dead letter that matches. */
  String first(String field, String filter) {
    return cli.ok("list --json " + filter).each(field).get(0);
  }

  List<String> ledger() {
    return column("select entry from ledger");
  }

  List<String> column(String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  void execute(String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    stop();
    producer.close();
    store.close();
  }
}
