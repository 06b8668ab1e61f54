package dev.backstop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The walk-through of docs/triage.md. Writes its output to target/night-on-call.txt. */
@Tag("slow")
class NightOnCallTest {
  private final Shop shop = new Shop();
  private final Cli cli = shop.cli.with("COLUMNS", "100");
  private final StringBuilder transcript = new StringBuilder();
  private volatile boolean fixed;

  record Customer(String id) {}

  record Order(String id, Customer customer, long cents, String currency, boolean coupon) {}

  @Test
  void aBadDeployAndABadProducerAreDealtWithWithoutSql() throws Exception {
    try (shop;
        PostgresStore store = PostgresStore.open(shop.url);
        BackstopConsumer orders = orders(store, "orders")) {
      orders.start();
      aBadDeploy();
      aBadProducer();
      Servers.kafka().createTopic("shipments", 1);
      try (BackstopConsumer shipments =
          Shipments.consumer("shipments", store, "shipments").readableViews(true).build()) {
        shipments.start();
        readAnAvroOne();
      }
      patchAndRedrive();
    }
  }

  private BackstopConsumer orders(PostgresStore store, String name) {
    return BackstopConsumer.builder(name, Decoder.json(Order.class))
        .source(
            KafkaSource.builder()
                .bootstrapServers(Servers.kafka().bootstrapServers())
                .topics(shop.topic)
                .build())
        .store(store)
        .idempotencyKey(message -> message.payload().id())
        .retry(RetryPolicy.exponential(Duration.ofMinutes(20), Duration.ofHours(1)))
        .handler(this::handle)
        .build();
  }

  private void handle(Message<Order> message, HandlerContext ctx) {
    Order order = message.payload();
    if (order.coupon() && !fixed) {
      throw new IllegalStateException("no discount rule");
    }
    if (!order.currency().equals("EUR")) {
      throw new PermanentException("unknown currency " + order.currency());
    }
    ctx.writeOnCommit("insert into ledger values (?)", order.id());
  }

  private void aBadDeploy() throws IOException {
    for (int number = 4000; number < 5000; number++) {
      send(number, "c" + number % 500, "EUR", number % 10 < 3);
    }
    shop.awaitLedger(700);
    Shop.until(() -> shop.column("select id from backstop.message").size() == 300);
    String retry = run("causes --parked").suggestion("retry");
    run(cli.ok(run("find --idempotency-key order-4711").suggestion("show")).suggestion("show"));
    fixed = true;
    run(retry + " --yes");
    shop.awaitLedger(1000);
    assertThat(run("find --idempotency-key order-4711").out()).contains("done");
  }

  private void aBadProducer() throws IOException {
    for (int number = 5000; number < 8000; number++) {
      send(number, "c" + number % 1000, "euro", false);
    }
    shop.awaitDeadLetters(3000);
    assertThat(run("list --where customer.id=c55").out()).contains("unknown currency euro");
  }

  private void readAnAvroOne() throws Exception {
    try (var producer =
        new KafkaProducer<>(
            Map.<String, Object>of("bootstrap.servers", Servers.kafka().bootstrapServers()),
            new ByteArraySerializer(),
            new ByteArraySerializer())) {
      producer.send(new ProducerRecord<>("shipments", Shipments.of("order-4711", 31_000))).get();
    }
    shop.awaitDeadLetters(3001);
    assertThat(run("show " + shop.first("id", "--where order=order-4711") + " --payload").out())
        .contains("[phone]");
  }

  private void patchAndRedrive() throws IOException {
    String these = "--cause " + shop.first("cause", "--consumer orders --limit 1");
    run("edit " + these + " --patch '{\"currency\":\"EUR\"}' --reason 'bad producer' --yes");
    run("redrive " + these + " --wait --yes");
    assertThat(shop.ledger()).hasSize(4000).doesNotHaveDuplicates();
  }

  private void send(int number, String customer, String currency, boolean coupon) {
    shop.sendKeyed(
        customer,
        "{\"id\":\"order-%d\",\"customer\":{\"id\":\"%s\"},\"cents\":1250,\"coupon\":%s,\"currency\":\"%s\"}"
            .formatted(number, customer, coupon, currency));
  }

  private Cli.Output run(String line) throws IOException {
    Cli.Output output = cli.ok(line);
    transcript.append("$ redrive-cli ").append(line).append('\n').append(output.out()).append('\n');
    Files.writeString(Path.of("target/night-on-call.txt"), transcript);
    return output;
  }
}
