package dev.backstop.it.kafka;

import static dev.backstop.it.kafka.TestTopic.numbers;
import static dev.backstop.it.support.ManualIntake.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Origin;
import dev.backstop.it.support.ManualIntake;
import dev.backstop.spi.Delivery;
import dev.backstop.spi.Source;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KafkaRebalanceTest {
  private final TestTopic topic = new TestTopic(2);

  @AfterEach
  void closeClients() {
    topic.close();
  }

  @ParameterizedTest
  @EnumSource
  void recordsThatWereNotStartedGoToTheNextOwnerAndLateResultsAreIgnored(Protocol protocol)
      throws Exception {
    topic.sendNumbers(0, 40);
    try (ManualIntake first = topic.intake().open(protocol.source(topic).build())) {
      List<Delivery> held = first.awaitDeliveries(40);
      try (ManualIntake second = topic.intake().open(protocol.source(topic).build())) {
        Origin moved = second.awaitDeliveries(1).get(0).message().origin();
        List<Delivery> lost =
            held.stream()
                .filter(d -> d.message().origin().partition().equals(moved.partition()))
                .toList();

        assertThat(moved.offset()).hasValue(0);
        assertThat(lost).allMatch(Delivery::revoked);
        assertThat(second.awaitDeliveries(lost.size())).noneMatch(Delivery::suspect);
        if (protocol != Protocol.EAGER) {
          assertThat(held).filteredOn(Delivery::revoked).isEqualTo(lost);
        }
        lost.forEach(Delivery::acknowledge);
      }
    }
    assertThat(topic.committed()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void staysInTheGroupWithoutRoomForLongerThanThePollInterval(Protocol protocol) throws Exception {
    topic.sendNumbers(0, 10);
    Source source =
        protocol.source(topic).properties(Map.of("max.poll.interval.ms", 2_000)).build();
    try (ManualIntake intake = topic.intake().open(source)) {
      List<Delivery> held = intake.awaitDeliveries(10);
      intake.room(false);
      topic.sendNumbers(10, 20);
      await().during(Duration.ofMillis(2_500)).until(() -> intake.deliveries().size() == 10);

      intake.room(true).awaitDeliveries(20);
      assertThat(held).noneMatch(Delivery::revoked);
      assertThat(intake.texts()).containsExactlyInAnyOrderElementsOf(numbers(0, 20));
    }
  }

  @Test
  void sharesAGroupWithAConsumerThatKnowsOnlyTheRangeAssignor() throws Exception {
    topic.sendNumbers(0, 40);
    Map<String, Object> properties =
        Map.of(
            "bootstrap.servers",
            topic.bootstrapServers,
            "group.id",
            topic.group,
            "heartbeat.interval.ms",
            200,
            "enable.auto.commit",
            false,
            "partition.assignment.strategy",
            "org.apache.kafka.clients.consumer.RangeAssignor");
    try (ManualIntake intake = topic.intake().acknowledging(delivery -> true);
        KafkaConsumer<String, String> old =
            new KafkaConsumer<>(properties, new StringDeserializer(), new StringDeserializer())) {
      old.subscribe(List.of(topic.name));
      pollUntilItOwns(old, 2);
      intake.open(topic.source().build());
      pollUntilItOwns(old, 1);
      old.unsubscribe();

      intake.awaitDeliveries(40);
      assertThat(intake.texts()).containsExactlyInAnyOrderElementsOf(numbers(0, 40));
    }
  }

  @Test
  void aSecondMemberWithTheSameInstanceIdStopsTheFirst() throws Exception {
    topic.sendNumbers(0, 1);
    Source source = topic.source().properties(Map.of("group.instance.id", "twin")).build();
    try (ManualIntake first = topic.intake().open(source)) {
      Delivery held = first.awaitDeliveries(1).get(0);
      try (ManualIntake second = topic.intake().open(source)) {
        second.awaitDeliveries(1);
        await().until(() -> !first.receiver().health().live());
        assertThat(first.failure()).hasMessageContaining("FencedInstanceId");
        assertThat(held.revoked()).isTrue();
      }
    }
  }

  private static void pollUntilItOwns(KafkaConsumer<String, String> consumer, int partitions) {
    await()
        .pollInSameThread()
        .until(
            () -> {
              consumer.poll(Duration.ofMillis(50));
              return consumer.assignment().size() == partitions;
            });
  }
}
