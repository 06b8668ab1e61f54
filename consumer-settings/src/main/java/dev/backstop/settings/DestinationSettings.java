package dev.backstop.settings;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A topic or a queue to publish to. Exactly one of {@code topic} and {@code queueUrl} is required.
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
