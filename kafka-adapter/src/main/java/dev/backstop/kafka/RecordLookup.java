package dev.backstop.kafka;

import dev.backstop.Origin;
import dev.backstop.spi.RawMessage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads single records by their origin. Connects on first use. */
final class RecordLookup implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private final ClientSettings settings;
  private @Nullable Consumer<byte[], byte[]> client;

  RecordLookup(ClientSettings settings) {
    this.settings = settings;
  }

  /** Empty if the topic, the partition or the record is gone. */
  Optional<RawMessage> find(Origin origin) {
    Consumer<byte[], byte[]> client = client();
    TopicPartition partition =
        new TopicPartition(origin.source(), origin.partition().orElseThrow());
    long offset = origin.offset().orElseThrow();
    if (partition.partition() >= client.partitionsFor(partition.topic(), TIMEOUT).size()) {
      return Optional.empty();
    }
    client.assign(List.of(partition));
    if (offset >= client.endOffsets(List.of(partition), TIMEOUT).getOrDefault(partition, 0L)) {
      return Optional.empty();
    }
    client.seek(partition, offset);
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    try {
      while (client.position(partition, TIMEOUT) <= offset) {
        if (System.nanoTime() - deadline > 0) {
          throw new TimeoutException("No answer for " + origin);
        }
        for (ConsumerRecord<byte[], byte[]> record : client.poll(Duration.ofMillis(100))) {
          if (record.offset() == offset) {
            return Optional.of(RecordConverter.toMessage(record));
          }
        }
      }
      return Optional.empty();
    } catch (OffsetOutOfRangeException e) {
      return Optional.empty();
    }
  }

  private Consumer<byte[], byte[]> client() {
    if (client == null) {
      Map<String, Object> properties = settings.forConsumer(null);
      properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 1);
      properties.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 1);
      properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10);
      client = settings.create(() -> new KafkaConsumer<>(properties));
    }
    return client;
  }

  @Override
  public void close() {
    if (client != null) {
      ClientVersions.close(client, Duration.ZERO);
    }
  }
}
