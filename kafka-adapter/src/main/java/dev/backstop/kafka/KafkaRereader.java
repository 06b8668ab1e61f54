package dev.backstop.kafka;

import dev.backstop.BackstopException;
import dev.backstop.spi.Partition;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Rereader;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads a source's topics again with a client that is in no group, and so commits nothing. */
final class KafkaRereader implements Rereader {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final int MAX_RECORDS = 2_000;

  private final ClientSettings settings;
  private final Subscription subscription;
  private final String group;
  private final ClusterAdmin cluster;
  private volatile @Nullable Consumer<byte[], byte[]> client;
  private volatile boolean closed;

  KafkaRereader(ClientSettings settings, Subscription subscription, String group) {
    this.settings = settings;
    this.subscription = subscription;
    this.group = group;
    this.cluster = new ClusterAdmin(settings);
  }

  @Override
  public List<Range> ranges(Instant since, @Nullable Instant until) {
    return ask(
        kafka -> {
          Set<TopicPartition> partitions =
              ClusterAdmin.partitions(subscription.find(cluster).topics());
          Map<TopicPartition, Long> beginnings = kafka.beginningOffsets(partitions, TIMEOUT);
          // Before the searches, or a record that arrives between them would be skipped.
          Map<TopicPartition, Long> ends = kafka.endOffsets(partitions, TIMEOUT);
          Map<TopicPartition, OffsetAndTimestamp> oldest =
              firstAt(kafka, partitions, Instant.EPOCH);
          Map<TopicPartition, OffsetAndTimestamp> firsts = firstAt(kafka, partitions, since);
          Map<TopicPartition, OffsetAndTimestamp> afters =
              until == null ? Map.of() : firstAt(kafka, partitions, until);
          List<Range> ranges = new ArrayList<>();
          ends.forEach(
              (partition, end) -> {
                OffsetAndTimestamp held = oldest.get(partition);
                boolean mayBeCut =
                    beginnings.getOrDefault(partition, 0L) > 0
                        && (held == null || held.timestamp() > since.toEpochMilli());
                ranges.add(
                    new Range(
                        ours(partition),
                        offsetOr(firsts.get(partition), end),
                        offsetOr(afters.get(partition), end),
                        end > 0,
                        mayBeCut,
                        mayBeCut && held != null ? Instant.ofEpochMilli(held.timestamp()) : null));
              });
          ranges.sort(
              Comparator.comparing((Range range) -> range.partition().topic())
                  .thenComparing(range -> range.partition().number()));
          return ranges;
        });
  }

  @Override
  public Map<Partition, Long> beginnings(Set<Partition> partitions) {
    return ask(
        kafka ->
            ours(
                kafka.beginningOffsets(
                    partitions.stream().map(KafkaRereader::theirs).toList(), TIMEOUT)));
  }

  @Override
  public Map<Partition, Long> ends(Set<Partition> partitions) {
    return ask(
        kafka ->
            ours(
                kafka.endOffsets(
                    partitions.stream().map(KafkaRereader::theirs).toList(), TIMEOUT)));
  }

  @Override
  public Map<Partition, Long> checkpoints() {
    return ask(kafka -> ours(cluster.committed(group)));
  }

  @Override
  public Stretch read(Partition partition, long from, long to) {
    return ask(
        kafka -> {
          try {
            return read(kafka, theirs(partition), from, to);
          } catch (OffsetOutOfRangeException e) {
            throw new GoneException(partition, from);
          }
        });
  }

  @Override
  public void close() {
    closed = true;
    cluster.close();
    Consumer<byte[], byte[]> open = client;
    if (open != null) {
      open.wakeup();
    }
    boolean interrupted = Thread.interrupted(); // Kafka's client would refuse to close
    synchronized (this) {
      open = client;
      client = null;
      if (open != null) {
        ClientVersions.close(open, Duration.ZERO);
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static Stretch read(
      Consumer<byte[], byte[]> kafka, TopicPartition partition, long from, long to) {
    // A seek drops what has been fetched ahead.
    if (!kafka.assignment().contains(partition) || kafka.position(partition, TIMEOUT) != from) {
      kafka.assign(List.of(partition));
      kafka.seek(partition, from);
    }
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    List<RawMessage> records = new ArrayList<>();
    while (kafka.position(partition, TIMEOUT) == from) {
      if (System.nanoTime() - deadline > 0) {
        throw new TimeoutException("No records came");
      }
      for (ConsumerRecord<byte[], byte[]> record : kafka.poll(Duration.ofMillis(100))) {
        if (record.offset() < to) {
          records.add(RecordConverter.toMessage(record));
        }
      }
    }
    return new Stretch(records, Math.min(to, kafka.position(partition, TIMEOUT)));
  }

  private synchronized <T> T ask(Function<Consumer<byte[], byte[]>, T> question) {
    if (closed) {
      throw new BackstopException("The connection to Kafka is closed");
    }
    try {
      Consumer<byte[], byte[]> open = client;
      if (open == null) {
        Map<String, Object> properties = settings.forConsumer(null);
        properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, MAX_RECORDS);
        // A fetch that waits at the end of one partition would hold up the next.
        properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10);
        properties.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
        properties.computeIfPresent(ConsumerConfig.CLIENT_ID_CONFIG, (name, id) -> id + "-reread");
        open = settings.create(() -> new KafkaConsumer<>(properties));
        client = open;
      }
      return question.apply(open);
    } catch (KafkaException e) {
      throw cluster.explain(e, "the records of " + subscription);
    }
  }

  private static Map<TopicPartition, OffsetAndTimestamp> firstAt(
      Consumer<?, ?> kafka, Set<TopicPartition> partitions, Instant time) {
    return kafka.offsetsForTimes(
        partitions.stream().collect(Collectors.toMap(each -> each, each -> time.toEpochMilli())),
        TIMEOUT);
  }

  private static long offsetOr(@Nullable OffsetAndTimestamp found, long end) {
    return found == null ? end : Math.min(found.offset(), end);
  }

  private static Map<Partition, Long> ours(Map<TopicPartition, Long> offsets) {
    return offsets.entrySet().stream()
        .collect(Collectors.toMap(each -> ours(each.getKey()), Map.Entry::getValue));
  }

  private static Partition ours(TopicPartition partition) {
    return new Partition(partition.topic(), partition.partition());
  }

  private static TopicPartition theirs(Partition partition) {
    return new TopicPartition(partition.topic(), partition.number());
  }
}
