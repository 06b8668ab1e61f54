package dev.backstop.kafka;

import dev.backstop.spi.RawMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads partitions from a group's offsets to where they ended when it began. */
final class TopicReader {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private final Consumer<byte[], byte[]> client;
  private final Map<TopicPartition, Long> ends;

  TopicReader(Consumer<byte[], byte[]> client, Set<TopicPartition> partitions) {
    this.client = client;
    client.assign(partitions);
    ends = new HashMap<>(client.endOffsets(partitions, TIMEOUT));
    Map<TopicPartition, OffsetAndMetadata> committed = client.committed(partitions, TIMEOUT);
    client
        .beginningOffsets(partitions, TIMEOUT)
        .forEach(
            (partition, beginning) -> {
              OffsetAndMetadata stored = committed.get(partition);
              long offset = stored == null ? beginning : stored.offset();
              boolean inLog = offset >= beginning && offset <= ends.getOrDefault(partition, 0L);
              client.seek(partition, inLog ? offset : beginning);
            });
  }

  /** The next records; empty at the end. */
  List<RawMessage> next() {
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    List<RawMessage> batch = new ArrayList<>();
    while (batch.isEmpty() && pauseFinished()) {
      if (System.nanoTime() - deadline > 0) {
        throw new TimeoutException("No records came");
      }
      for (ConsumerRecord<byte[], byte[]> record : client.poll(Duration.ofMillis(100))) {
        TopicPartition partition = new TopicPartition(record.topic(), record.partition());
        if (record.offset() < ends.getOrDefault(partition, 0L)) {
          batch.add(RecordConverter.toMessage(record));
        }
      }
    }
    return batch;
  }

  /** Commits past everything that {@link #next()} has returned. */
  void checkpoint() {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    ends.forEach(
        (partition, end) ->
            offsets.put(
                partition,
                new OffsetAndMetadata(Math.min(end, client.position(partition, TIMEOUT)))));
    client.commitSync(offsets, TIMEOUT);
  }

  /** Returns whether any partition has more to read. */
  private boolean pauseFinished() {
    List<TopicPartition> finished =
        ends.entrySet().stream()
            .filter(end -> client.position(end.getKey(), TIMEOUT) >= end.getValue())
            .map(Map.Entry::getKey)
            .toList();
    client.pause(finished);
    return finished.size() < ends.size();
  }
}
