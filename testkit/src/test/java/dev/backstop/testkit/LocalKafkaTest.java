package dev.backstop.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.backstop.testkit.internal.Loopback;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalKafkaTest {
  private static final String SASL_ADDRESS = "127.0.0.1:" + Loopback.freePort();
  private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule";
  private static LocalKafka kafka;

  @BeforeAll
  static void start() {
    kafka =
        LocalKafka.builder()
            .property("listeners", "SASL_PLAINTEXT://" + SASL_ADDRESS)
            .property("sasl.enabled.mechanisms", "PLAIN")
            .property(
                "listener.name.sasl_plaintext.plain.sasl.jaas.config",
                LOGIN + " required user_shop=\"secret\";")
            .start();
  }

  @AfterAll
  static void stop() {
    kafka.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void groupReadsOnlyCommittedTransactions(String protocol) {
    kafka.createTopic(protocol, 1);
    Map<String, Object> config =
        Map.of("bootstrap.servers", kafka.bootstrapServers(), "transactional.id", protocol);
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(protocol, "aborted"));
      producer.flush();
      producer.abortTransaction();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(protocol, "committed"));
      producer.commitTransaction();
    }

    assertThat(firstValues(protocol, protocol)).containsExactly("committed");
  }

  @Test
  void recordsSurviveRestart() {
    kafka.createTopic("kept", 3);
    Map<String, Object> config = Map.of("bootstrap.servers", kafka.bootstrapServers());
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      producer.send(new ProducerRecord<>("kept", "before"));
    }

    kafka.restart();

    assertThat(firstValues("kept", "classic")).containsExactly("before");
  }

  @Test
  void extraListenerServesSasl() throws Exception {
    kafka.createTopic("guarded", 1);
    try (Admin admin =
        Admin.create(
            Map.of(
                "bootstrap.servers",
                SASL_ADDRESS,
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                LOGIN + " required username=\"shop\" password=\"secret\";"))) {
      assertThat(admin.listTopics().names().get()).contains("guarded");
    }
  }

  @Test
  void badPropertyIsNamed() {
    assertThatThrownBy(() -> LocalKafka.builder().property("num.partitions", "many").start())
        .hasMessageContaining("num.partitions");
  }

  private static List<String> firstValues(String topic, String protocol) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            kafka.bootstrapServers(),
            "group.id",
            topic,
            "group.protocol",
            protocol,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest");
    List<String> values = new ArrayList<>();
    try (var consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of(topic));
      await()
          .pollInSameThread()
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
                return !values.isEmpty();
              });
    }
    return values;
  }
}
