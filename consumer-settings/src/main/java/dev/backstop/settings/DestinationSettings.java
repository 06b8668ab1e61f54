package dev.backstop.settings;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A topic or a queue to publish to. Exactly one of {@code topic} and {@code queueUrl} is required.
 *
 * @param topic The Kafka topic, which must exist.
 * @param bootstrapServers The topic's brokers. Default: the source's, with its SASL and TLS
 *     properties.
 * @param properties Properties of Kafka's producer.
 * @param queueUrl The SQS queue's URL.
 * @param region The queue's region. Default: the one in the URL, or else the source's, or else
 *     AWS_REGION.
 */
public record DestinationSettings(
    @Nullable String topic,
    @Nullable String bootstrapServers,
    @Nullable Map<String, String> properties,
    @Nullable String queueUrl,
    @Nullable String region) {

  /** Omits the properties, which may hold passwords. */
  @Override
  public String toString() {
    return "DestinationSettings[topic=%s, queueUrl=%s]".formatted(topic, queueUrl);
  }
}
