package dev.backstop.kafka;

import dev.backstop.spi.RawMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads a topic, as often as asked, up to where it ended when the reader was made. */
final class TopicReader {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private final Consumer<byte[], byte[]> client;
  private final Map<TopicPartition, Long> beginnings;
  private final Map<TopicPartition, Long> ends;

  static TopicReader of(Consumer<byte[], byte[]> client, Set<TopicPartition> partitions) {
    client.assign(partitions);
    return new TopicReader(
        client,
        client.beginningOffsets(partitions, TIMEOUT),
        client.endOffsets(partitions, TIMEOUT));
  }

  private TopicReader(
      Consumer<byte[], byte[]> client,
      Map<TopicPartition, Long> beginnings,
      Map<TopicPartition, Long> ends) {
    this.client = client;
    this.beginnings = beginnings;
    this.ends = ends;
  }

  /** The progress that the client's group has stored. */
  Map<TopicPartition, ImportCheckpoint> checkpoints() {
    Map<TopicPartition, OffsetAndMetadata> commits = client.committed(ends.keySet(), TIMEOUT);
    Map<TopicPartition, ImportCheckpoint> checkpoints = new HashMap<>();
    ends.forEach(
        (partition, end) ->
            checkpoints.put(
                partition, ImportCheckpoint.of(commits.get(partition), beginning(partition), end)));
    return checkpoints;
  }

  void commit(Map<TopicPartition, OffsetAndMetadata> offsets) {
    client.commitSync(offsets, TIMEOUT);
  }

  long beginning(TopicPartition partition) {
    return beginnings.getOrDefault(partition, 0L);
  }

  void seek(ToLongFunction<TopicPartition> start) {
    ends.keySet().forEach(partition -> client.seek(partition, start.applyAsLong(partition)));
    client.resume(ends.keySet());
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

  /** The offset after everything that {@link #next()} has returned. */
  long position(TopicPartition partition) {
    return Math.min(ends.getOrDefault(partition, 0L), client.position(partition, TIMEOUT));
  }

  /** Returns whether any partition has more to read. */
  private boolean pauseFinished() {
    List<TopicPartition> finished =
        ends.entrySet().stream()
            .filter(end -> position(end.getKey()) >= end.getValue())
            .map(Map.Entry::getKey)
            .toList();
    client.pause(finished);
    return finished.size() < ends.size();
  }
}
