package dev.backstop.kafka;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The calls that differ between kafka-clients 3.9 and 4.x. The application picks the version. */
final class ClientVersions {
  private static final @Nullable Method NEXT_OFFSETS = findNextOffsets();

  private ClientVersions() {}

  @SuppressWarnings("deprecation") // its replacement came with 4.1
  static void close(Consumer<?, ?> client, Duration timeout) {
    client.close(timeout);
  }

  /** Where a poll left each partition that it moved; empty before 4.0, which does not say. */
  @SuppressWarnings("unchecked")
  static Optional<Map<TopicPartition, OffsetAndMetadata>> nextOffsets(
      ConsumerRecords<?, ?> records) {
    if (NEXT_OFFSETS == null) {
      return Optional.empty();
    }
    try {
      return Optional.of((Map<TopicPartition, OffsetAndMetadata>) NEXT_OFFSETS.invoke(records));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot call ConsumerRecords.nextOffsets", e);
    }
  }

  private static @Nullable Method findNextOffsets() {
    try {
      return ConsumerRecords.class.getMethod("nextOffsets");
    } catch (NoSuchMethodException e) {
      return null;
    }
  }
}
