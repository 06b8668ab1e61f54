package dev.backstop.settings;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka topics that a consumer reads; {@code bootstrapServers} and {@code topics} are required.
 * Needs {@code kafka-adapter} on the class path.
 *
 * <p>This record gains no components. For a topic pattern, a start time or credentials that rotate,
 * set a {@code KafkaSource} on the builder that the factory returns.
 */
public record KafkaSettings(
    @Nullable String bootstrapServers,
    @Nullable List<String> topics,
    @Nullable String groupId,
    @Nullable StartFrom startFrom,
    @Nullable Map<String, String> properties) {

  /** Where a group starts. The adapter's own enum is absent where only SQS is used. */
  public enum StartFrom {
    /** At the oldest record. */
    EARLIEST,
    /** After the newest record. */
    LATEST
  }

  /** Omits the properties, which may hold passwords. */
  @Override
  public String toString() {
    return "KafkaSettings[bootstrapServers=%s, topics=%s]".formatted(bootstrapServers, topics);
  }
}
