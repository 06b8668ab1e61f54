package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.HandlerContext;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import dev.backstop.cli.Servers;
import dev.backstop.cli.Shipments;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.LocalKafka;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Triage;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;

/** One night in a browser, from a bad deploy on a real Kafka to an empty list of dead letters. */
@Tag("browser")
class NightInABrowserTest {
  private static final int ORDERS = 100;
  private static final int IN_YEN = 3000;

  private final String topic = "orders-" + UUID.randomUUID();
  private final LocalKafka kafka = Servers.kafka();
  private final String url = Servers.postgres().createDatabase();
  private final PostgresStore store = PostgresStore.open(url);
  private final Triage triage = store.triage();
  private final KafkaProducer<String, byte[]> producer =
      new KafkaProducer<>(
          Map.of("bootstrap.servers", kafka.bootstrapServers()),
          new StringSerializer(),
          new ByteArraySerializer());
  private BackstopConsumer consumer;

  record Customer(String id) {}

  record Order(long id, Customer customer, String currency, boolean express) {}

  @AfterEach
  void stop() {
    consumer.close();
    producer.close();
    store.close();
  }

  @Test
  void aBadDeployIsFoundAndMendedWithoutLeavingTheConsole(@TempDir Path profile) throws Exception {
    kafka.createTopic(topic, 2);
    try (Connection connection = DriverManager.getConnection(url)) {
      connection.createStatement().execute("create table booked (id bigint not null)");
    }
    deploy("4.2.0");
    for (int i = 0; i < ORDERS; i++) {
      send("customer-" + i, 4700 + i, i, "EUR", i % 10 < 3);
    }
    send("customer-11", 4800, 11, "EUR", false);
    await()
        .atMost(Shop.PATIENCE)
        .until(() -> booked() == 70 && triage.tallyParked(Filter.all()).total() == 31);

    try (Console console =
            Console.start(triage, Shop.settings(0, "/", TokenSettings.of(null, "on-call"), false));
        Browser browser = new Browser(profile)) {
      browser.signIn(console);
      findWhyAnOrderWaits(browser);
      retryAfterTheFix(browser);
      for (int i = 0; i < IN_YEN; i++) {
        send("shop-" + i, 10_000 + i, i % 100, "yen", false);
      }
      await()
          .atMost(Shop.PATIENCE)
          .until(() -> triage.tally(Filter.all()).verdicts().total() == IN_YEN);
      readOneCustomersDeadLetters(browser);
      learnFromAFailedCanary(browser);
      patchAndRedrive(browser);
      readAnAvroOne(browser);
      browser.assertNoErrors();
    }
    assertThat(booked()).isEqualTo(ORDERS + 1 + IN_YEN);
  }

  private void findWhyAnOrderWaits(Browser browser) throws IOException {
    browser.see("31 parked messages");
    browser.open("See why");
    browser.see("30 failing, 1 not tried yet", "no courier for express orders");
    browser.look("parked-causes");
    browser.enter("q", "order-4715");
    browser.see("What became of order-4715", "Done");
    browser.enter("q", "order-9999");
    browser.see("Nothing is known of it");
    browser.look("find-unknown");
    browser.enter("q", "customer-11");
    browser.see("behind an earlier message");
    browser.look("find");
    browser.enter("q", "order-4711");
    browser.see("What became of order-4711", "Parked");
    browser.open("no courier");
    browser.see("waits for its next try", "It holds 1 later message");
    browser.look("parked");
  }

  private void retryAfterTheFix(Browser browser) throws IOException, SQLException {
    browser.open("Consumers");
    browser.see("4.2.0");
    browser.open("Pause");
    browser.see("What should stop?");
    browser.driver.findElement(By.cssSelector("[value=intake]")).click();
    browser.look("pause");
    browser.giveReason("4.2.0 fails express orders");
    browser.see("Intake paused");
    deploy("4.2.1");
    browser.see("4.2.1");
    browser.look("consumers");
    browser.open("Parked");
    browser.open("One by one");
    browser.see("Why it waits");
    browser.look("parked-list");
    browser.open("Retry now");
    browser.see("Retry 30 parked messages now?");
    browser.look("retry");
    browser.giveReason("4.2.1 is deployed");
    browser.see("No message is parked");
    assertThat(booked()).isEqualTo(ORDERS + 1);
    browser.open("Consumers");
    browser.open("Resume");
    browser.giveReason("the backlog is gone");
    browser.see("Resumed orders.");
  }

  private void readOneCustomersDeadLetters(Browser browser) throws IOException {
    browser.go("/");
    browser.look("overview");
    browser.go("/causes");
    browser.driver.findElement(By.tagName("summary")).click();
    browser.look("filter");
    browser.enter("where", "customer.id=c55");
    browser.see("where customer.id=c55");
    browser.open("PermanentException");
    browser.see("30 would fail the same way again", "are narrowed by");
    browser.look("cause");
    browser.open("no such currency");
    browser.open("Show the payload");
    browser.see("\"id\": \"c55\"");
    browser.look("dead-letter");
    browser.open("Erase");
    browser.see("Erase 1 dead letter?");
    browser.look("erase");
  }

  private void learnFromAFailedCanary(Browser browser) throws IOException {
    browser.go("/mark-fixed");
    browser.giveReason("perhaps 4.2.1 mends this too");
    browser.open("Plan a redrive");
    browser.see("3,000 dead letters can be redriven");
    browser.driver.findElement(By.name("letPass")).click();
    browser.look("plan");
    browser.press("Continue");
    browser.see("May pass");
    browser.giveReason("try it");
    browser.see("It stopped itself", "withdrawn from 2,990 more", "no such currency");
    browser.look("stopped");
  }

  private void patchAndRedrive(Browser browser) throws IOException {
    browser.open("See the causes");
    browser.open("PermanentException");
    browser.open("Patch");
    browser.see("JSON merge patch");
    browser.field("patch").sendKeys("{\n  \"currency\": \"JPY\"\n}");
    browser.press("Preview");
    browser.see("Patch 3,000 dead letters?", "\"currency\": \"yen\"", "\"currency\": \"JPY\"");
    browser.look("patch");
    browser.giveReason("the shop sent a name for a code");
    browser.see("Patched 3,000 dead letters.");
    browser.open("Plan a redrive");
    browser.press("Continue");
    browser.see("Redrive 3,000 dead letters?", "Wait for the dead letters");
    browser.giveReason("patched");
    browser.see("Every message was processed.");
    browser.open("Audit");
    browser.see("the shop sent a name for a code");
    browser.look("audit");
  }

  private void readAnAvroOne(Browser browser) throws IOException {
    String shipments = "shipments-" + topic;
    kafka.createTopic(shipments, 1);
    producer.send(new ProducerRecord<>(shipments, Shipments.of("order-4711", 31_000)));
    try (var unused =
        Shipments.consumer("shipments", store, shipments).readableViews(true).build().start()) {
      await().atMost(Shop.PATIENCE).until(() -> triage.tally(Filter.all()).verdicts().total() == 1);
    }
    browser.go("/dead-letters?where=order%3Dorder-4711");
    browser.open("too heavy");
    browser.open("Show the payload");
    browser.see("Readable view", "\"grams\": 31000", "[phone]", "schema id 17", "00 00 00 00 11");
    browser.look("avro");
  }

  private void deploy(String version) {
    if (consumer != null) {
      consumer.close();
    }
    consumer =
        BackstopConsumer.builder("orders", Decoder.json(Order.class))
            .source(
                KafkaSource.builder()
                    .bootstrapServers(kafka.bootstrapServers())
                    .topics(topic)
                    .groupId(topic)
                    .build())
            .store(store)
            .version(version)
            .idempotencyKey(message -> "order-" + message.payload().id())
            .retry(RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(1)))
            .handler((message, ctx) -> book(version, message.payload(), ctx))
            .build()
            .start();
  }

  private static void book(String version, Order order, HandlerContext ctx) {
    if (order.express() && version.equals("4.2.0")) {
      throw new IllegalStateException("no courier for express orders");
    }
    if (order.currency().equals("yen")) {
      throw new PermanentException("no such currency: " + order.currency());
    }
    ctx.writeOnCommit("insert into booked values (?)", order.id());
  }

  private void send(String key, long id, int customer, String currency, boolean express) {
    producer.send(
        new ProducerRecord<>(
            topic,
            key,
            "{\"id\":%d,\"customer\":{\"id\":\"c%d\"},\"currency\":\"%s\",\"express\":%b}"
                .formatted(id, customer, currency, express)
                .getBytes(UTF_8)));
  }

  private int booked() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        ResultSet count =
            connection.createStatement().executeQuery("select count(*) from booked")) {
      count.next();
      return count.getInt(1);
    }
  }
}
