package dev.backstop.testkit;

import dev.backstop.Origin;
import dev.backstop.spi.Partition;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Rereader;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * What a test has delivered, kept as Kafka would keep it so that it can be reprocessed.
 * Thread-safe.
 */
final class DeliveredMessages implements Rereader {
  private static final Partition PARTITION = new Partition(TestMessage.TOPIC, 0);

  private final ConcurrentNavigableMap<Long, RawMessage> byOffset = new ConcurrentSkipListMap<>();

  /** Leaves out a message from an export, which came from another topic. */
  void add(RawMessage message) {
    Origin origin = message.origin();
    if (origin.source().equals(PARTITION.topic())) {
      origin.offset().ifPresent(offset -> byOffset.put(offset, message));
    }
  }

  /** All of them, since a test may give its messages any time. */
  @Override
  public List<Range> ranges(Instant since, @Nullable Instant until) {
    return List.of(new Range(PARTITION, 0, end(), true, false, null));
  }

  @Override
  public Map<Partition, Long> beginnings(Set<Partition> partitions) {
    return Map.of(PARTITION, 0L);
  }

  @Override
  public Map<Partition, Long> ends(Set<Partition> partitions) {
    return checkpoints();
  }

  @Override
  public Map<Partition, Long> checkpoints() {
    return Map.of(PARTITION, end());
  }

  @Override
  public Stretch read(Partition partition, long from, long to) {
    return new Stretch(List.copyOf(byOffset.subMap(from, to).values()), to);
  }

  @Override
  public void close() {}

  private long end() {
    return byOffset.isEmpty() ? 0 : byOffset.lastKey() + 1;
  }
}
