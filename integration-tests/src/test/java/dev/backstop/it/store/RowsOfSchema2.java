package dev.backstop.it.store;

import static dev.backstop.it.store.ReleaseDump.BROKEN_BROKER;
import static dev.backstop.it.store.ReleaseDump.FOR_EVER;
import static dev.backstop.it.store.ReleaseDump.PSP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.HttpStatus;
import dev.backstop.IgnoredException;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.Outbox;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.it.encryption.TestCipher;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.ManualSource;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.ReconcileRequest;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.ReprocessRequest;
import dev.backstop.triage.Triage;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerRecord;

/** For {@link ReleaseDump}: makes each kind of row that schema 2 has added. */
final class RowsOfSchema2 {
  /** It encrypts, and was called {@code plastic} when its first message was done. */
  static final String CARDS = "cards";

  static final String TOPIC = "release-cards";
  static final String OUTBOX = "shop";
  static final Dependency RATES =
      Dependency.builder("rates").sharedRateLimit(100, Duration.ofSeconds(1)).build();

  private static final Duration HOUR = Duration.ofHours(1);
  private static final Instant LATER = Instant.parse("2120-01-01T00:00:00Z");
  private static final Filter OF_CARDS = Filter.all().consumer(CARDS);

  private final Rig rig;
  private final PostgresStore store;
  private final Triage triage;
  private final Operator operator;
  private final Instant began = Instant.now();
  private volatile boolean fixed;

  RowsOfSchema2(Rig rig) {
    this.rig = rig;
    this.store = withKey(rig);
    this.triage = store.triage();
    this.operator = triage.as("on-call");
  }

  static PostgresStore withKey(Rig rig) {
    return rig.closing(PostgresStore.builder().url(rig.url).cipher(new TestCipher("a")).build());
  }

  /** The idempotency key is what comes before any slash, and copies may differ after a blank. */
  static ConsumerBuilder<String> cards(
      String name, PostgresStore store, MessageHandler<String> handler) {
    ReleaseDump.createTopic(TOPIC, 1);
    return BackstopConsumer.builder(name, Decoder.text())
        .source(
            KafkaSource.builder()
                .bootstrapServers(Servers.bootstrapServers())
                .topics(TOPIC)
                .groupId(CARDS)
                .build())
        .store(store)
        .idempotencyKey(message -> message.payload().split("[/ ]", -1)[0])
        .conflictDigest(message -> "of " + message.payload().split(" ", -1)[0])
        .retention(FOR_EVER)
        .replayWindow(FOR_EVER)
        .version("2")
        .rehearsable()
        .reprocessable()
        .handler(handler);
  }

  static void send(String... payloads) {
    new Channel(Broker.KAFKA, TOPIC)
        .send(
            List.of(payloads), payload -> payload.endsWith("other") ? "other" : Rig.keyOf(payload));
  }

  void make() throws IOException, SQLException {
    try (BackstopConsumer unused = rig.start(cards("plastic").version("1"))) {
      send("done-1");
      await("select from backstop.timer", 1);
    }
    operator.rename("plastic", CARDS, "a better name");
    rig.start(cards(CARDS));
    messages();
    replays();
    readings();
    operator.pauseIntake(CARDS, "upgrading");
    healedAndRetired();
    pausedByItsDeadLetters();
    outsideOutbox();
  }

  private ConsumerBuilder<String> cards(String name) {
    return cards(name, store, this::handle)
        .publishesTo(BROKEN_BROKER)
        .retry(RetryPolicy.exponential(Duration.ofMillis(1), Duration.ofMillis(1)).maxAttempts(3))
        .expireAfter(HOUR)
        .readableView(payload -> "view of " + payload)
        .lookUpStep("mail", (message, key) -> Optional.empty());
  }

  private void handle(Message<String> message, HandlerContext ctx) throws Exception {
    switch (message.payload()) {
      case "done-1" -> {
        ctx.run(RATES, "look", key -> {});
        ctx.publish(BROKEN_BROKER, OutgoingMessage.of("card booked").withKey("c"));
        ctx.publish(BROKEN_BROKER, OutgoingMessage.of("card timer").withKey("d").notBefore(LATER));
      }
      case "ignored-1" -> throw new IgnoredException("not wanted");
      case "deferred-1" -> ctx.deferUntil(LATER);
      case "waiting-1" -> {
        ctx.run(RATES, "look", key -> {});
        ctx.callAtMostOnce(PSP, "charge", String.class, key -> "receipt-8");
        throw new TransientException("later", HOUR);
      }
      case "doubtful-1" -> ctx.runAtMostOnce(PSP, "mail", key -> HttpStatus.check(502, null));
      case "buggy-1" -> throw new IllegalStateException("a bug in " + message.payload());
      default -> {
        if (message.payload().endsWith("bad") && !fixed) {
          throw new PermanentException("refused");
        }
        if (ctx.reprocessing() || message.payload().equals("canary-bad")) {
          throw new TransientException("later", HOUR);
        }
      }
    }
    ctx.writeOnCommit(Rig.BOOK, message.payload());
  }

  private void messages() {
    send("done-1/other", "ignored-1", "deferred-1", "waiting-1", "doubtful-1", "buggy-1");
    send("again-1", "edited-bad", "canary-bad");
    // The older dead letter is a redrive's canary.
    await("select from backstop.message where key = 'canary' and state = 'dead'", 1);
    send("held-bad");
    long old = began.minus(HOUR.multipliedBy(2)).toEpochMilli();
    Channel.send(
        List.of(
            new ProducerRecord<>(
                TOPIC, 0, old, "expired".getBytes(UTF_8), "expired-1".getBytes(UTF_8))));
    Rig.await(
        () -> {
          assertThat(triage.list(OF_CARDS, 0, 100).items()).hasSize(6);
          assertThat(triage.listParked(OF_CARDS, 0, 100).items()).hasSize(2);
        });
    await("select from backstop.inbox where outcome in ('expired', 'ignored')", 2);
    // As a crash of its instance would leave it.
    rig.execute("update backstop.message set watched = true where key = 'deferred'");
  }

  /** Leaves a reprocess and a redrive under way, each with a message that waits for a retry. */
  private void replays() {
    fixed = true;
    operator.edit(id("edited"), "edited-bad/mended".getBytes(UTF_8), "a typo");
    operator.edit(id("buggy"), "buggy-1/mended".getBytes(UTF_8), "a typo");
    awaitEnd(redrive(OF_CARDS.id(id("edited"))));
    awaitEnd(operator.rehearse(OF_CARDS, 100, "is it fixed?").orElseThrow().progress().id());
    awaitEnd(operator.reconcile(ReconcileRequest.of(CARDS, began), "audit").progress().id());

    ReprocessRequest request = ReprocessRequest.of(CARDS, began).withKey("again");
    operator.confirm(operator.planReprocess(request, RedriveOptions.defaults()).id(), "wrong tax");
    await("select from backstop.message where reprocess_of is not null and attempts > 0", 1);

    Filter both = OF_CARDS.ids(List.of(id("canary"), id("held")));
    operator.markFixed(both, "fixed");
    redrive(both);
    await(
        "select from backstop.message where key = 'canary' and state = 'parked' and kind = 'transient'",
        1);
    send("held-2");
    await("select from backstop.key where held_by is not null", 1);
  }

  private void readings() throws IOException {
    operator.recordViewing(List.of(id("buggy")), "shown");
    operator.recordSearch(OF_CARDS.where("card=1"), "searched");
    operator.export(OF_CARDS, OutputStream.nullOutputStream(), "exported");
  }

  private void healedAndRetired() {
    ManualSource source = new ManualSource();
    try (BackstopConsumer unused = rig.start(broken("healed", source))) {
      source.handKeyed("healed-1");
      await("select from backstop.message where key = 'healed' and state = 'dead'", 1);
    }
    try (BackstopConsumer unused =
        rig.start(other("healed", source, Rig.BOOKING).version("2").rehearsable().autoRedrive())) {
      await("select from backstop.redrive where automatic and state = 'finished'", 2);
    }
    operator.retire("healed", "not needed");
  }

  private void pausedByItsDeadLetters() {
    ManualSource source = new ManualSource();
    rig.start(broken("broken", source).maxDeadLetterShare(0.1));
    source.hand(Rig.payloads(10, 1));
    await("select from backstop.consumer where share_pauses <> '{}'", 1);
  }

  private void outsideOutbox() throws SQLException {
    Outbox outbox =
        rig.closing(Outbox.builder(OUTBOX).store(rig.store).publishesTo(BROKEN_BROKER).build())
            .start();
    try (Connection connection = DriverManager.getConnection(rig.url)) {
      connection.setAutoCommit(false);
      outbox.publish(connection, BROKEN_BROKER, OutgoingMessage.of("placed"));
      outbox.publish(connection, BROKEN_BROKER, OutgoingMessage.of("unpaid").notBefore(LATER));
      connection.commit();
    }
  }

  private ConsumerBuilder<String> broken(String name, ManualSource source) {
    MessageHandler<String> handler =
        (message, ctx) -> {
          throw new PermanentException("refused");
        };
    return other(name, source, handler).version("1");
  }

  private ConsumerBuilder<String> other(
      String name, ManualSource source, MessageHandler<String> handler) {
    return BackstopConsumer.builder(name, Decoder.text())
        .source(source)
        .store(rig.store)
        .retention(FOR_EVER)
        .handler(handler);
  }

  private long id(String key) {
    return triage.list(OF_CARDS.key(key), 0, 1).items().get(0).id();
  }

  private long redrive(Filter filter) {
    long id = operator.plan(filter, RedriveOptions.defaults().canary(1)).id().orElseThrow();
    return operator.confirm(id, "go").id();
  }

  private void awaitEnd(long replay) {
    Rig.await(() -> assertThat(triage.redrive(replay).state().label()).isEqualTo("finished"));
  }

  private void await(String query, int rows) {
    Rig.await(
        () -> assertThat(rig.query("select 1 from (" + query + ") found")).as(query).hasSize(rows));
  }
}
