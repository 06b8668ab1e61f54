package dev.backstop.it.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.OutgoingMessage;
import dev.backstop.it.support.ManualIntake;
import dev.backstop.kafka.KafkaDeadLetters;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.spi.DeadLetterSource.Entry;
import dev.backstop.spi.Sender;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Properties that a plain Kafka client accepts must not clash with our defaults. */
class KafkaPropertiesTest {
  private final TestTopic topic = new TestTopic(1);

  @AfterEach
  void closeClients() {
    topic.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "default.api.timeout.ms=20000",
        "default.api.timeout.ms=20000,request.timeout.ms=40000",
        "heartbeat.interval.ms=20000"
      })
  void aSourceAndAnImportReadWith(String properties) throws Exception {
    topic.sendNumbers(0, 1);
    KafkaSource source =
        KafkaSource.builder()
            .bootstrapServers(topic.bootstrapServers)
            .topics(topic.name)
            .properties(parse(properties))
            .build();
    try (ManualIntake intake = topic.intake().open(source)) {
      assertThat(intake.awaitDeliveries(1)).hasSize(1);
    }

    List<Entry> imported = new ArrayList<>();
    KafkaDeadLetters.builder()
        .bootstrapServers(topic.bootstrapServers)
        .topic(topic.name)
        .properties(parse(properties))
        .build()
        .drain(topic.group, imported::addAll);
    assertThat(imported).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "request.timeout.ms= 30000",
        "delivery.timeout.ms=9000",
        "linger.ms=6000,batch.size=0",
        "default.api.timeout.ms=20000"
      })
  void aDestinationSendsWith(String properties) {
    try (Sender sender =
        KafkaDestination.builder()
            .bootstrapServers(topic.bootstrapServers)
            .topic(topic.name)
            .properties(parse(properties))
            .build()
            .open()) {
      assertThat(sender.send(List.of(OutgoingMessage.of("x"))))
          .map(Sender.Receipt::status)
          .containsExactly(Sender.Status.SENT);
    }
  }

  private static Map<String, String> parse(String properties) {
    return Stream.of(properties.split(","))
        .map(property -> property.split("="))
        .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
  }
}
