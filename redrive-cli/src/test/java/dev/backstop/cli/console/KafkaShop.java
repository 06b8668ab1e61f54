package dev.backstop.cli.console;

import static org.awaitility.Awaitility.await;

import dev.backstop.cli.Servers;
import dev.backstop.kafka.KafkaSource;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** A {@link Shop} that reads a real topic, and allows every kind of replay. */
final class KafkaShop implements AutoCloseable {
  final String topic = "payments-" + UUID.randomUUID();
  final Shop shop;
  private final Map<String, Object> client =
      Map.of("bootstrap.servers", Servers.kafka().bootstrapServers());
  private long sent;

  KafkaShop() throws SQLException {
    Servers.kafka().createTopic(topic, 1);
    KafkaSource source =
        KafkaSource.builder()
            .bootstrapServers(Servers.kafka().bootstrapServers())
            .topics(topic)
            .groupId(topic)
            .properties(Map.of("fetch.max.wait.ms", 50))
            .build();
    shop =
        new Shop(builder -> builder.source(source).version("4.2.1").rehearsable().reprocessable());
  }

  /** Sends each under a key of its own, and waits until the group's offset has passed them. */
  void send(String... payloads) {
    try (var producer =
        new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
      for (String payload : payloads) {
        var unused = producer.send(new ProducerRecord<>(topic, "account-" + sent++, payload));
      }
    }
    try (Admin admin = Admin.create(client)) {
      await()
          .atMost(Shop.PATIENCE)
          .until(
              () ->
                  admin
                      .listConsumerGroupOffsets(topic)
                      .partitionsToOffsetAndMetadata()
                      .get()
                      .values()
                      .stream()
                      .anyMatch(committed -> committed.offset() == sent));
    }
  }

  /** Sends them, and leaves the store as if their commits had been lost. */
  void lose(String... payloads) throws SQLException {
    send(payloads);
    shop.execute("truncate backstop.inbox, ledger");
  }

  @Override
  public void close() {
    shop.close();
  }
}
