package dev.backstop.it.kafka;

import static dev.backstop.it.kafka.TestTopic.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Header;
import dev.backstop.OutgoingMessage;
import dev.backstop.it.support.ManualIntake;
import dev.backstop.it.support.Servers;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.spi.Delivery;
import dev.backstop.spi.Sender;
import dev.backstop.spi.Sender.Receipt;
import dev.backstop.spi.Sender.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class KafkaDestinationTest {
  @Test
  void sendsEachKeyInOrderWithItsHeadersAndTheCurrentTime() {
    long before = System.currentTimeMillis();
    List<Header> headers = List.of(Header.of("a", "1"), Header.ofBytes("a", null));
    List<OutgoingMessage> messages = new ArrayList<>();
    for (String number : numbers(0, 30)) {
      messages.add(
          OutgoingMessage.of(number)
              .withKey("k" + Integer.parseInt(number) / 10)
              .withHeaders(headers));
    }
    messages.add(OutgoingMessage.tombstone().withKey("gone").withHeaders(headers));
    try (TestTopic topic = new TestTopic(3);
        Sender sender = open(topic, Map.of());
        ManualIntake intake = topic.intake().open(topic.source().build())) {
      assertThat(sender.send(messages)).hasSize(31).allMatch(r -> r.status() == Status.SENT);

      Map<String, List<Delivery>> byKey =
          intake.awaitDeliveries(31).stream()
              .collect(Collectors.groupingBy(d -> new String(d.message().key(), UTF_8)));
      assertThat(byKey.get("k1")).map(ManualIntake::text).isEqualTo(numbers(10, 20));
      assertThat(byKey.get("gone").get(0).message().payload()).isNull();
      assertThat(intake.deliveries())
          .map(Delivery::message)
          .allMatch(m -> m.headers().equals(headers) && m.timestamp() >= before);
    }
  }

  @Test
  void stampsRecordsWithTheTimeItIsGivenAndNotTheHosts() {
    Instant now = Instant.now().minusSeconds(600);
    try (TestTopic topic = new TestTopic(1);
        Sender sender = open(topic, Map.of());
        ManualIntake intake = topic.intake().open(topic.source().build())) {
      assertThat(sender.send(List.of(OutgoingMessage.of("x")), now))
          .map(Receipt::status)
          .containsExactly(Status.SENT);

      assertThat(intake.awaitDeliveries(1).get(0).message().timestamp())
          .isEqualTo(now.toEpochMilli());
    }
  }

  @Test
  void objectsToWhatTheTopicCannotTakeAndSendsTheRest() {
    Map<String, String> config = Map.of("max.message.bytes", "2000", "cleanup.policy", "compact");
    OutgoingMessage large = OutgoingMessage.of(new byte[3_000]).withKey("k");
    OutgoingMessage keyless = OutgoingMessage.of("no key");
    OutgoingMessage fits = OutgoingMessage.of(new byte[1_900]).withKey("k");
    try (TestTopic topic = new TestTopic(Servers.bootstrapServers(), 1, config);
        Sender sender = open(topic, Map.of())) {
      assertThat(sender.objection(large)).get().asString().contains("takes 2000");
      assertThat(sender.objection(keyless)).get().asString().contains("needs a key");
      assertThat(sender.objection(fits)).isEmpty();

      assertThat(sender.send(List.of(large, fits)))
          .map(Receipt::status)
          .containsExactly(Status.REFUSED, Status.SENT);
      assertThat(sender.send(List.of(keyless)))
          .map(Receipt::status)
          .containsExactly(Status.REFUSED);
    }
  }

  @Test
  void sendsWhatFitsOnlyWhenCompressed() {
    OutgoingMessage large = OutgoingMessage.of(new byte[30_000]);
    try (TestTopic topic =
            new TestTopic(Servers.bootstrapServers(), 1, Map.of("max.message.bytes", "2000"));
        Sender sender = open(topic, Map.of("compression.type", "gzip"))) {
      assertThat(sender.objection(large)).isEmpty();
      assertThat(sender.send(List.of(large))).map(Receipt::status).containsExactly(Status.SENT);
    }
  }

  @Test
  void triesNothingBehindAFailedMessageOfItsKey() throws Exception {
    try (TestTopic topic = new TestTopic(1);
        Sender sender = open(topic, Map.of("max.block.ms", 200))) {
      topic.admin.deleteTopics(List.of(topic.name)).all().get();
      ManualIntake.await()
          .until(() -> !topic.admin.listTopics().names().get().contains(topic.name));
      OutgoingMessage message = OutgoingMessage.of("x").withKey("k");

      List<Receipt> receipts = sender.send(List.of(message, message));
      assertThat(receipts).map(Receipt::status).containsExactly(Status.FAILED, Status.FAILED);
      assertThat(receipts.get(1).reason()).startsWith("not sent");
    }
  }

  private static Sender open(TestTopic topic, Map<String, ?> properties) {
    return KafkaDestination.builder()
        .bootstrapServers(topic.bootstrapServers)
        .topic(topic.name)
        .properties(properties)
        .build()
        .open();
  }
}
