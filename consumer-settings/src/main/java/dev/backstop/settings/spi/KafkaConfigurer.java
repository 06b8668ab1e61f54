package dev.backstop.settings.spi;

import dev.backstop.Credentials;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingValues;
import dev.backstop.spi.Source;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.config.SaslConfigs;

/** The only class that touches the Kafka adapter, so that the rest loads without it. */
final class KafkaConfigurer {
  private KafkaConfigurer() {}

  static Source source(SettingValues kafka) {
    KafkaSource.Builder source = KafkaSource.builder();
    given(kafka, KafkaSection.BOOTSTRAP_SERVERS).ifPresent(source::bootstrapServers);
    given(kafka, KafkaSection.TOPICS).ifPresent(source::topics);
    given(kafka, KafkaSection.TOPIC_PATTERN).ifPresent(source::topicPattern);
    given(kafka, KafkaSection.GROUP_ID).ifPresent(source::groupId);
    given(kafka, KafkaSection.PROPERTIES).ifPresent(source::properties);
    CredentialFiles.ofKafka(kafka).ifPresent(source::credentials);
    given(kafka, KafkaSection.START_FROM)
        .ifPresent(from -> source.startFrom(KafkaSource.StartFrom.valueOf(from.name())));
    given(kafka, KafkaSection.START_TIME)
        .ifPresent(time -> source.startFrom(startTime(time, kafka)));
    return source.build();
  }

  private static Instant startTime(String text, SettingValues kafka) {
    if (kafka.given(KafkaSection.START_FROM) != null) {
      throw new IllegalArgumentException("start-from and start-time are both set; keep one");
    }
    try {
      return OffsetDateTime.parse(text.strip()).toInstant();
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "start-time must be a date and a time with an offset, such as 2026-03-01T00:00:00Z or"
              + " 2026-03-01T09:00+01:00");
    }
  }

  /** {@code source} is empty where the consumer reads from SQS. */
  static Destination destination(SettingValues to, SettingValues source) {
    KafkaDestination.Builder destination = KafkaDestination.builder();
    String servers = to.given(DestinationSection.BOOTSTRAP_SERVERS);
    Optional<Supplier<Credentials>> own = CredentialFiles.ofKafka(to);
    if (servers != null) {
      destination.bootstrapServers(servers);
    } else {
      given(source, KafkaSection.BOOTSTRAP_SERVERS).ifPresent(destination::bootstrapServers);
      Map<String, String> inherited =
          forConnecting(given(source, KafkaSection.PROPERTIES).orElse(Map.of()));
      // A destination that says how it signs in replaces the source's way, in either form.
      if (own.isPresent()) {
        inherited.remove(SaslConfigs.SASL_JAAS_CONFIG);
        inherited.remove(SaslConfigs.SASL_CLIENT_CALLBACK_HANDLER_CLASS);
      } else if (!given(to, DestinationSection.PROPERTIES)
          .orElse(Map.of())
          .containsKey(SaslConfigs.SASL_JAAS_CONFIG)) {
        CredentialFiles.ofKafka(source).ifPresent(destination::credentials);
      }
      destination.properties(inherited);
    }
    own.ifPresent(destination::credentials);
    given(to, DestinationSection.TOPIC).ifPresent(destination::topic);
    given(to, DestinationSection.NAME).ifPresent(destination::name);
    given(to, DestinationSection.PROPERTIES).ifPresent(destination::properties);
    return destination.build();
  }

  private static <V> Optional<V> given(SettingValues values, Setting<V> setting) {
    return Optional.ofNullable(values.given(setting));
  }

  /** Drops what only a consumer understands. Unknown names stay, since login modules read them. */
  private static Map<String, String> forConnecting(Map<String, String> properties) {
    Set<String> consumerOnly = new HashSet<>(ConsumerConfig.configNames());
    consumerOnly.removeAll(AdminClientConfig.configNames());
    consumerOnly.add(ConsumerConfig.CLIENT_ID_CONFIG);
    Map<String, String> kept = new HashMap<>(properties);
    kept.keySet().removeAll(consumerOnly);
    return kept;
  }
}
