package dev.backstop.settings;

import dev.backstop.kafka.KafkaDestination;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Source;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;

/** The only class that touches the Kafka adapter, so that the rest loads without it. */
final class KafkaParts {
  private KafkaParts() {}

  static Source source(KafkaSettings settings) {
    KafkaSource.Builder source = KafkaSource.builder();
    Optional.ofNullable(settings.bootstrapServers()).ifPresent(source::bootstrapServers);
    Optional.ofNullable(settings.topics()).ifPresent(source::topics);
    Optional.ofNullable(settings.groupId()).ifPresent(source::groupId);
    Optional.ofNullable(settings.properties()).ifPresent(source::properties);
    if (settings.startFrom() != null) {
      source.startFrom(KafkaSource.StartFrom.valueOf(settings.startFrom().name()));
    }
    return source.build();
  }

  static Destination destination(DestinationSettings settings, @Nullable KafkaSettings source) {
    KafkaDestination.Builder destination = KafkaDestination.builder();
    if (settings.bootstrapServers() != null) {
      destination.bootstrapServers(settings.bootstrapServers());
    } else if (source != null) {
      Optional.ofNullable(source.bootstrapServers()).ifPresent(destination::bootstrapServers);
      Optional.ofNullable(source.properties())
          .map(KafkaParts::forConnecting)
          .ifPresent(destination::properties);
    }
    Optional.ofNullable(settings.topic()).ifPresent(destination::topic);
    Optional.ofNullable(settings.properties()).ifPresent(destination::properties);
    return destination.build();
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
