package dev.backstop.it.kafka;

import static dev.backstop.it.kafka.TestTopic.numbers;
import static dev.backstop.it.support.ManualIntake.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.backstop.BackstopException;
import dev.backstop.it.support.ManualIntake;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.spi.Delivery;
import dev.backstop.spi.Source;
import dev.backstop.testkit.LocalKafka;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Loopback;
import dev.backstop.testkit.internal.Trap;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs on a broker of its own, with a SASL listener and one that is reached through a proxy. */
@Tag("lengthy")
class KafkaFaultsTest {
  private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule";

  private static LocalKafka kafka;
  private static FaultProxy proxy;
  private static String sasl;
  private static String proxied;

  @BeforeAll
  static void startBroker() {
    int behindProxy = Loopback.freePort();
    int plain = Loopback.freePort();
    proxy = FaultProxy.start(behindProxy);
    proxied = address(proxy.port());
    sasl = address(Loopback.freePort());
    kafka =
        LocalKafka.builder()
            .port(plain)
            .property("listeners", "SASL://%s,PROXIED://%s".formatted(sasl, address(behindProxy)))
            .property(
                "advertised.listeners",
                "PLAINTEXT://%s,SASL://%s,PROXIED://%s".formatted(address(plain), sasl, proxied))
            .property(
                "listener.security.protocol.map",
                "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,PROXIED:PLAINTEXT,SASL:SASL_PLAINTEXT")
            .property("listener.name.sasl.sasl.enabled.mechanisms", "PLAIN")
            .property(
                "listener.name.sasl.plain.sasl.jaas.config",
                LOGIN + " required user_shop=\"right\";")
            .property("log.cleaner.backoff.ms", "100")
            .start();
  }

  @AfterAll
  static void stopBroker() {
    proxy.close();
    kafka.close();
  }

  @AfterEach
  void heal() {
    proxy.heal();
  }

  @Test
  void readsWithTheRightPasswordAndNamesAWrongOneWithoutShowingIt() throws Exception {
    try (TestTopic topic = newTopic(1)) {
      topic.sendNumbers(0, 1);
      try (ManualIntake intake = topic.intake().open(withPassword(topic, "right"))) {
        assertThat(intake.awaitDeliveries(1)).hasSize(1);
      }
      assertThatThrownBy(() -> topic.intake().open(withPassword(topic, "hunter2")))
          .isInstanceOf(BackstopException.class)
          .hasMessageContainingAll(sasl, "refused the credentials")
          .hasMessageNotContaining("hunter2");
    }
  }

  @Test
  void namesATopicThatDoesNotExist() {
    try (TestTopic topic = newTopic(1)) {
      Source source = topic.source().topics(topic.name, "paymnets").build();
      assertThatThrownBy(() -> topic.intake().open(source))
          .isInstanceOf(BackstopException.class)
          .hasMessageContaining("has no topic 'paymnets'");
      assertThatThrownBy(
              KafkaDestination.builder().bootstrapServers(proxied).topic("recipts").build()::open)
          .hasMessageContaining("has no topic 'recipts'");
    }
  }

  @Test
  void namesAnAddressThatIsMalformedOrDoesNotAnswer() {
    proxy.refuse();
    KafkaSource.Builder source =
        KafkaSource.builder()
            .topics("payments")
            .properties(Map.of("default.api.timeout.ms", 500, "request.timeout.ms", 500));

    assertThatThrownBy(() -> new ManualIntake("c").open(source.bootstrapServers(proxied).build()))
        .isInstanceOf(BackstopException.class)
        .hasMessageContaining("Kafka at " + proxied + " did not answer");
    assertThatThrownBy(
            () -> new ManualIntake("c").open(source.bootstrapServers(Loopback.HOST).build()))
        .isInstanceOf(BackstopException.class)
        .hasMessageContaining("Kafka at " + Loopback.HOST + ": Invalid url");
  }

  @Test
  void deliversNothingUntilTheBrokerHasConfirmedTheCrashWindow() throws Exception {
    try (TestTopic topic = newTopic(1)) {
      topic.sendNumbers(0, 5);
      Trap commit = proxy.holdBefore("backstop-suspect:");
      try (ManualIntake intake =
          topic.intake().open(topic.source().bootstrapServers(proxied).build())) {
        commit.awaitSprung();
        await().during(Duration.ofSeconds(1)).until(() -> intake.deliveries().isEmpty());

        commit.release();
        assertThat(intake.awaitDeliveries(5)).hasSize(5);
      }
    }
  }

  @Test
  void aFailedCommitIsMadeUpForByALaterOne() throws Exception {
    try (TestTopic topic = newTopic(1);
        ManualIntake intake =
            topic.intake().open(topic.source().bootstrapServers(proxied).build())) {
      topic.sendNumbers(0, 5);
      List<Delivery> deliveries = intake.awaitDeliveries(5);
      Trap commit = proxy.cutBefore("backstop-suspect:5-");
      deliveries.forEach(intake::acknowledge);

      commit.awaitSprung();
      await().until(topic::committed, offset -> offset == 5);
    }
  }

  @Test
  void aBlackHoleShowsInHealthAndNeitherHangsCloseNorLosesARecord() throws Exception {
    try (TestTopic topic = newTopic(1)) {
      topic.sendNumbers(0, 10);
      KafkaSource.Builder source =
          topic
              .source()
              .bootstrapServers(proxied)
              .properties(
                  Map.of(
                      "default.api.timeout.ms", 3_000,
                      "request.timeout.ms", 3_000,
                      "session.timeout.ms", 3_000));
      ManualIntake cutOff = topic.intake().open(source.build());
      List<Delivery> deliveries = cutOff.awaitDeliveries(10);
      proxy.blackHole();
      deliveries.subList(5, 10).forEach(cutOff::acknowledge);

      await().until(() -> !cutOff.receiver().health().ready());
      assertThat(cutOff.receiver().health().live()).isTrue();
      assertTimeoutPreemptively(Duration.ofSeconds(24), cutOff::close);

      try (ManualIntake next = topic.intake().open(topic.source().build())) {
        assertThat(next.awaitDeliveries(10)).allMatch(Delivery::suspect);
        assertThat(next.texts()).isEqualTo(numbers(0, 10));
      }
    }
  }

  @Test
  void crossesCompactedGapsWiderThanTheCrashWindow() throws Exception {
    Map<String, String> compacted =
        Map.of("cleanup.policy", "compact", "segment.ms", "1000", "min.cleanable.dirty.ratio", "0");
    try (TestTopic topic = new TestTopic(kafka.bootstrapServers(), 1, compacted)) {
      long now = System.currentTimeMillis();
      topic.send(List.of(at(topic, now - 60_000, "first")));
      topic.send(Collections.nCopies(12_000, at(topic, now - 60_000, "overwritten")));
      topic.send(List.of(at(topic, now, "last"))); // rolls the segment, which lets it be cleaned
      TopicPartition partition = new TopicPartition(topic.name, 0);
      await().until(() -> logSize(topic, partition) < 2_000);

      try (ManualIntake intake =
          topic.intake().acknowledging(d -> true).open(topic.source().build())) {
        await().until(topic::committed, offset -> offset == 12_002);
        assertThat(intake.texts()).containsExactly("first", "overwritten", "last");
      }
    }
  }

  @Test
  void aCorruptBatchShowsInHealthAndHoldsOnlyItsOwnPartition() throws Exception {
    try (TestTopic topic = newTopic(2)) {
      topic.send(List.of(new ProducerRecord<>(topic.name, 0, null, new byte[100])));
      String logs = logDirectories(topic).keySet().iterator().next();
      Path segment = Path.of(logs, topic.name + "-0", "0".repeat(20) + ".log");
      try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
        file.seek(120);
        file.write(1);
      }
      try (ManualIntake intake =
          topic.intake().acknowledging(d -> true).open(topic.source().build())) {
        await().until(() -> !intake.receiver().health().ready());
        topic.send(List.of(new ProducerRecord<>(topic.name, 1, null, TestTopic.bytes("sound"))));

        intake.awaitDeliveries(1);
        assertThat(intake.texts()).containsExactly("sound");
        assertThat(intake.receiver().health().detail()).contains(topic.name + "-0", "corrupt");
      }
      assertThat(topic.commit().offset()).isZero();
    }
  }

  private static Map<String, LogDirDescription> logDirectories(TestTopic topic) throws Exception {
    return topic.admin.describeLogDirs(List.of(1)).allDescriptions().get().get(1);
  }

  private static long logSize(TestTopic topic, TopicPartition partition) throws Exception {
    return logDirectories(topic).values().iterator().next().replicaInfos().get(partition).size();
  }

  private static ProducerRecord<byte[], byte[]> at(TestTopic topic, long timestamp, String text) {
    return new ProducerRecord<>(
        topic.name, 0, timestamp, TestTopic.bytes(text), TestTopic.bytes(text));
  }

  private static Source withPassword(TestTopic topic, String password) {
    return topic
        .source()
        .bootstrapServers(sasl)
        .properties(
            Map.of(
                "security.protocol", "SASL_PLAINTEXT",
                "sasl.mechanism", "PLAIN",
                "sasl.jaas.config",
                    LOGIN + " required username=\"shop\" password=\"" + password + "\";"))
        .build();
  }

  private static TestTopic newTopic(int partitions) {
    return new TestTopic(kafka.bootstrapServers(), partitions, Map.of());
  }

  private static String address(int port) {
    return Loopback.HOST + ":" + port;
  }
}
