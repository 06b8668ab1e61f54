package dev.backstop.it.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.Dependency;
import dev.backstop.FailureKind;
import dev.backstop.HandlerContext;
import dev.backstop.Header;
import dev.backstop.HttpStatus;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.Origin;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.it.support.StandIns;
import dev.backstop.spi.DeadLetterSource;
import dev.backstop.spi.Destination;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Sender;
import dev.backstop.testkit.internal.Topics;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Writes the dump that {@link StoredReleasesTest} opens. CONTRIBUTING.md says when and how. */
class ReleaseDump {
  static final String CONSUMER = "ledger";
  static final String TOPIC = "release-payments";
  static final String EVENTS = "release-events";
  static final Duration FOR_EVER = Duration.ofDays(36_500);
  static final Dependency PSP = Dependency.builder("psp").build();
  static final List<Header> HEADERS =
      List.of(Header.of("trace", "1"), Header.ofBytes("none", null), Header.of("trace", "2"));

  static final Destination BROKEN_BROKER =
      events(
          () ->
              StandIns.answering(
                  message ->
                      new Sender.Receipt(
                          message.payload() == null ? Sender.Status.REFUSED : Sender.Status.FAILED,
                          "the broker is away")));

  private static final Set<String> CREATED = new HashSet<>();

  private final CountDownLatch leased = new CountDownLatch(1);
  private final CountDownLatch dumped = new CountDownLatch(1);
  private volatile boolean fixed;

  /** A destination under the name that the dump's published messages wait for. */
  static Destination events(Supplier<Sender> sender) {
    return StandIns.destination("kafka:" + EVENTS, sender);
  }

  /** Creates it unless this JVM has. The dumps name their topics, so tests share them. */
  static synchronized void createTopic(String name, int partitions) {
    if (CREATED.add(name)) {
      Topics.create(Servers.bootstrapServers(), name, partitions, Map.of());
    }
  }

  /** The idempotency key is what comes before any slash. */
  static ConsumerBuilder<String> consumer(Rig rig, MessageHandler<String> handler) {
    createTopic(TOPIC, 3);
    return BackstopConsumer.builder(CONSUMER, Decoder.text())
        .source(new Channel(Broker.KAFKA, TOPIC).source())
        .store(rig.store)
        .idempotencyKey(message -> message.payload().split("/", -1)[0])
        .retention(FOR_EVER)
        .meterRegistry(rig.meters)
        .handler(handler);
  }

  @Test
  @EnabledIfSystemProperty(named = "dump.url", matches = ".+")
  void write() throws Exception {
    String url = System.getProperty("dump.url");
    try (Rig rig = new Rig(Broker.KAFKA, url)) {
      rig.start(
          consumer(rig, this::handle)
              .publishesTo(BROKEN_BROKER)
              .handlerTimeout(Duration.ofMinutes(5))
              .retry(
                  RetryPolicy.exponential(Duration.ofMillis(1), Duration.ofMillis(1))
                      .maxAttempts(2))
              .replayRule(
                  message ->
                      message.key().filter("ruled"::equals).map(key -> "the books are closed")));
      new Channel(Broker.KAFKA, TOPIC).send(List.of("done-1"), Rig::keyOf);
      Rig.await(() -> assertThat(rig.counted("done")).isEqualTo(1));
      send();
      Rig.await(leased);
      Rig.await(
          () ->
              assertThat(rig.stored("parked"))
                  .containsExactlyInAnyOrder("waiting-1", "waiting-2", "crashing-1", "leased-1"));
      rig.execute(
          "update backstop.message set strikes = 3, due_at = now() where key = 'crashing'; update backstop.key set due_at = now() where lease is null");
      Rig.await(() -> assertThat(rig.stored("dead")).hasSize(13));
      triage(rig);
      Rig.await(
          () ->
              assertThat(
                      rig.query(
                          "select 1 from backstop.outbox where failures > 0 or set_aside_at is not null"))
                  .hasSize(2));
      new RowsOfSchema2(rig).make();
      for (String table :
          rig.query("select tablename from pg_tables where schemaname = 'backstop'")) {
        assertThat(rig.query("select 1 from backstop." + table))
            .as("rows of " + table)
            .isNotEmpty();
      }

      Path file =
          Path.of(
              "src/test/resources/releases/schema-"
                  + rig.query("select max(version) from backstop.migration").get(0)
                  + ".sql");
      String instance = rig.query("select name from backstop.instance").get(0);
      Process pgDump =
          new ProcessBuilder(
                  "pg_dump",
                  "--inserts",
                  "--no-owner",
                  "--no-privileges",
                  "--schema=backstop",
                  url.substring("jdbc:".length()))
              .start();
      Files.createDirectories(file.getParent());
      Files.write(
          file,
          pgDump
              .inputReader(UTF_8)
              .lines()
              .filter(line -> !line.isEmpty() && !line.startsWith("--") && !line.startsWith("\\"))
              .map(line -> line.replace(instance, "host/1"))
              .toList());
      assertThat(pgDump.waitFor()).isZero();
      dumped.countDown();
    }
  }

  private static void send() {
    new Channel(Broker.KAFKA, TOPIC)
        .send(
            List.of(
                "done-1/other",
                "waiting-1",
                "waiting-2",
                "leased-1",
                "crashing-1",
                "exhausted-1",
                "buggy-1",
                "doubtful-1",
                "passed-bad",
                "passed-2",
                "edited-bad",
                "erased-bad",
                "discarded-bad",
                "redriven-bad",
                "ruled-bad"),
            payload -> payload.endsWith("other") ? "other" : Rig.keyOf(payload));
    ProducerRecord<byte[], byte[]> tombstone =
        new ProducerRecord<>(TOPIC, "tombstone".getBytes(UTF_8), null);
    HEADERS.forEach(header -> tombstone.headers().add(header.name(), header.value()));
    Channel.send(List.of(tombstone, new ProducerRecord<>(TOPIC, new byte[] {0, -1})));
  }

  private void handle(Message<String> message, HandlerContext ctx) throws Exception {
    switch (message.payload()) {
      case "done-1" -> {
        ctx.publish(BROKEN_BROKER, OutgoingMessage.of("booked").withKey("a"));
        ctx.publish(BROKEN_BROKER, OutgoingMessage.tombstone().withKey("b"));
      }
      case "waiting-1", "crashing-1" -> {
        ctx.callAtMostOnce(PSP, "charge", String.class, key -> "receipt-7");
        throw new TransientException("later", Duration.ofHours(1));
      }
      case "leased-1", "exhausted-1" -> {
        if (ctx.attempt() == 1 || message.payload().equals("exhausted-1")) {
          throw new TransientException("no answer");
        }
        leased.countDown();
        dumped.await();
      }
      case "buggy-1" -> throw new IllegalStateException("a bug");
      case "doubtful-1" -> ctx.runAtMostOnce(PSP, "mail", key -> HttpStatus.check(502, null));
      default -> {
        if (message.payload().endsWith("bad") && !fixed) {
          throw new PermanentException("refused");
        }
      }
    }
  }

  private void triage(Rig rig) {
    Operator operator = rig.store.triage().as("on-call");
    fixed = true;
    operator.markFixed(Filter.all().kind(FailureKind.PERMANENT), "fixed");
    operator.approve(Filter.all().key("passed"), Risk.OVERTAKEN, "order does not matter");
    operator.edit(
        rig.store.triage().list(Filter.all().key("edited"), 0, 1).items().get(0).id(),
        "edited-bad/mended".getBytes(UTF_8),
        "a typo");
    operator.erase(Filter.all().key("erased"), "asked for");
    operator.discard(Filter.all().key("discarded"), "not needed");
    long redrive =
        operator.plan(Filter.all().key("redriven"), RedriveOptions.defaults()).id().orElseThrow();
    operator.confirm(redrive, "go");
    Rig.await(() -> assertThat(rig.store.triage().redrive(redrive).processed()).isEqualTo(1));
    operator.plan(Filter.all().key("exhausted"), RedriveOptions.defaults());
    RawMessage foreign =
        new RawMessage(
            Origin.sqs("old.fifo", "m-1"),
            "old".getBytes(UTF_8),
            "imported-1".getBytes(UTF_8),
            List.of(),
            1,
            BigInteger.TEN.pow(25));
    operator.importFrom(
        new DeadLetterSource() {
          @Override
          public String name() {
            return "sqs:old-dlq.fifo";
          }

          @Override
          public void drain(String consumer, Consumer<List<Entry>> store) {
            store.accept(List.of(new Entry(foreign, null, "moved by a RedrivePolicy", null, 3)));
          }
        },
        CONSUMER,
        "moving over");
    operator.pause(CONSUMER, "upgrading");
  }
}
