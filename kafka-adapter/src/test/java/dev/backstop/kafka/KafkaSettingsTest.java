package dev.backstop.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Map;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KafkaSettingsTest {
  private final KafkaSource.Builder source =
      KafkaSource.builder().bootstrapServers("127.0.0.1:9092").topics("payments");

  @ParameterizedTest
  @CsvSource({
    "enable.auto.commit, true",
    "isolation.level, read_uncommitted",
    "auto.offset.reset, latest",
    "allow.auto.create.topics, true",
    "group.id, ledger",
    "value.deserializer, shop.PaymentDeserializer",
    "bootstrap.servers, 127.0.0.1:9093"
  })
  void aSourceRefusesByNameWhatWouldBreakAGuarantee(String name, String value) {
    assertThatThrownBy(source.properties(Map.of(name, value))::build)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(name + "=" + value);
  }

  @ParameterizedTest
  @CsvSource({"acks, 1", "enable.idempotence, false", "transactional.id, t"})
  void aDestinationRefusesByNameWhatWouldBreakAGuarantee(String name, String value) {
    KafkaDestination.Builder destination =
        KafkaDestination.builder().bootstrapServers("127.0.0.1:9092").topic("receipts");
    assertThatThrownBy(destination.properties(Map.of(name, value))::build)
        .hasMessageContaining(name + "=" + value);
  }

  @Test
  void acceptsPropertiesThatAgreeWithOursAndNeverPrintsAny() {
    source.properties(
        Map.of(
            "enable.auto.commit",
            false,
            "key.deserializer",
            ByteArrayDeserializer.class,
            "ssl.key.password",
            "secret"));
    assertThat(source.build()).hasToString("kafka:payments");
  }

  @Test
  void aSourceNamesItsTopicsAsOriginsDo() {
    assertThat(source.topics("payments", "refunds").build().names())
        .containsExactlyInAnyOrder("payments", "refunds");
  }

  @Test
  void aPatternIsRefusedBesideTopicsOrIfItIsNone() {
    assertThatThrownBy(source.topicPattern("pay.*")::build)
        .hasMessageContaining("topics and topicPattern");
    assertThatThrownBy(source.topics().topicPattern("*.payments")::build)
        .hasMessageContainingAll("*.payments", "no regular expression");
    assertThatThrownBy(source.topicPattern(" ")::build).hasMessageContaining("blank");
  }

  @Test
  void aPatternMustNotMatchADestinationOnItsOwnCluster() {
    source.topics().bootstrapServers("eu-1:9092,eu-2:9092");
    KafkaDestination here = destination("EU-2:9092").topic("pay.dead").name("copies").build();
    KafkaDestination abroad = destination("us-1:9092").topic("pay.dead").build();

    KafkaSource all = source.topicPattern("pay.*").build();
    assertThatThrownBy(() -> all.standIn(here)).hasMessageContaining("(?!pay\\.dead$)");
    assertThat(all.standIn(abroad)).isSameAs(abroad);
    assertThat(source.topicPattern("(?!pay\\.dead$)pay.*").build().standIn(here)).isSameAs(here);
  }

  @Test
  void aStartTimeThatKafkaCannotHoldIsRefused() {
    assertThatThrownBy(source.startFrom(Instant.ofEpochMilli(-1))::build)
        .hasMessageContaining("start time");
    assertThatThrownBy(source.startFrom(Instant.MAX)::build).hasMessageContaining("start time");
  }

  @Test
  void anAddressTellsClustersAndTopicsApartButNotSpellings() {
    String address = destination("eu-1:9092,eu-2:9092").build().address();

    assertThat(destination("EU-2:9092, SSL://eu-1:9092,").name("eu").build().address())
        .isEqualTo(address);
    assertThat(destination("us-1:9092").build().address()).isNotEqualTo(address);
    assertThat(destination("eu-1:9092,eu-2:9092").topic("refunds").build().address())
        .isNotEqualTo(address);
  }

  @Test
  void aDestinationIsNamedAfterItsTopicUnlessItIsGivenAName() {
    assertThat(destination("eu-1:9092").build().name()).isEqualTo("kafka:receipts");
    assertThat(destination("us-1:9092").name("receipts-us").build().name())
        .isEqualTo("kafka:receipts-us");
    assertThatThrownBy(destination("us-1:9092").name(" ")::build).hasMessageContaining("name");
  }

  private static KafkaDestination.Builder destination(String servers) {
    return KafkaDestination.builder().bootstrapServers(servers).topic("receipts");
  }

  @Test
  void theHeartbeatGivesWayToAShortSession() {
    ClientSettings settings =
        ClientSettings.reading("a:1", Map.of("session.timeout.ms", "900"), null);
    assertThat(settings.forConsumer("ledger")).containsEntry("heartbeat.interval.ms", 300);
  }

  @Test
  void namesAMissingSetting() {
    assertThatThrownBy(KafkaSource.builder().topics("payments")::build)
        .hasMessageContaining("bootstrapServers");
    assertThatThrownBy(source.topics()::build).hasMessageContaining("topics");
  }
}
