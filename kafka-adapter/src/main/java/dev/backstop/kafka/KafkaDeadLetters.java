package dev.backstop.kafka;

import static java.util.Objects.requireNonNull;

import dev.backstop.Origin;
import dev.backstop.spi.DeadLetterSource;
import dev.backstop.spi.RawMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A dead-letter topic to import from. It understands the headers of Spring Kafka (both styles),
 * Kafka Connect, Kafka Streams and share groups, and takes other records as they are. The topic is
 * not changed: progress is kept in a consumer group. Immutable.
 */
public final class KafkaDeadLetters implements DeadLetterSource {
  private final ClientSettings settings;
  private final String topic;
  private final @Nullable String groupId;

  private KafkaDeadLetters(Builder builder) {
    settings = ClientSettings.reading(builder.bootstrapServers, builder.properties);
    if (builder.topic == null || builder.topic.isBlank()) {
      throw new IllegalArgumentException("topic is required");
    }
    topic = builder.topic;
    groupId = builder.groupId;
  }

  /** A builder that needs {@code bootstrapServers} and {@code topic}. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public String name() {
    return "kafka:" + topic;
  }

  @Override
  public void drain(String consumer, Consumer<List<Entry>> store) {
    String group = groupId == null ? "backstop-import-" + consumer : groupId;
    Map<String, Object> properties = settings.forConsumer(group);
    properties.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 50);
    try (ClusterAdmin cluster = new ClusterAdmin(settings);
        RecordLookup lookup = new RecordLookup(settings)) {
      Set<TopicPartition> partitions = ClusterAdmin.partitions(cluster.describe(List.of(topic)));
      KafkaConsumer<byte[], byte[]> client = settings.create(() -> new KafkaConsumer<>(properties));
      try {
        TopicReader drain = new TopicReader(client, partitions);
        for (List<RawMessage> batch = drain.next(); !batch.isEmpty(); batch = drain.next()) {
          store(batch, store, lookup, cluster);
          drain.checkpoint();
        }
      } catch (KafkaException e) {
        throw cluster.explain(e, "topic '" + topic + "' with group '" + group + "'");
      } finally {
        ClientVersions.close(client, Duration.ofSeconds(1));
      }
    }
  }

  /** Splits by size too, since records that are looked up can be far larger than their letters. */
  private static void store(
      List<RawMessage> records, Consumer<List<Entry>> store, RecordLookup lookup, ClusterAdmin cluster) {
    List<Entry> entries = new ArrayList<>();
    long bytes = 0;
    for (RawMessage record : records) {
      if (bytes > 8 << 20) {
        store.accept(entries);
        entries = new ArrayList<>();
        bytes = 0;
      }
      Entry entry = toEntry(record, lookup, cluster);
      entries.add(entry);
      bytes += entry.message().size();
    }
    store.accept(entries);
  }

  private static Entry toEntry(RawMessage record, RecordLookup lookup, ClusterAdmin cluster) {
    ForeignDeadLetter letter = new ForeignDeadLetter(record);
    RawMessage message = letter.message();
    if (!letter.lacksItsRecord()) {
      return letter.entry(message);
    }
    Origin origin = message.origin();
    try {
      return (origin.equals(record.origin()) ? Optional.<RawMessage>empty() : lookup.find(origin))
          .map(letter::entry)
          .orElseGet(letter::entryWithoutRecord);
    } catch (KafkaException e) {
      throw cluster.explain(e, origin + ", the record behind dead letter " + record.origin());
    }
  }

  @Override
  public String toString() {
    return name();
  }

  /** The settings of a {@link KafkaDeadLetters}. */
  public static final class Builder {
    private final Map<String, Object> properties = new HashMap<>();
    private @Nullable String bootstrapServers;
    private @Nullable String topic;
    private @Nullable String groupId;

    private Builder() {}

    /** The brokers to ask first, as {@code host:port} separated by commas. */
    public Builder bootstrapServers(String bootstrapServers) {
      this.bootstrapServers = requireNonNull(bootstrapServers, "bootstrapServers");
      return this;
    }

    /** The dead-letter topic. */
    public Builder topic(String topic) {
      this.topic = requireNonNull(topic, "topic");
      return this;
    }

    /**
     * The group that keeps the import's progress; by default {@code backstop-import-CONSUMER}. A
     * new group reads the topic from its beginning.
     */
    public Builder groupId(String groupId) {
      this.groupId = requireNonNull(groupId, "groupId");
      return this;
    }

    /** Adds properties of Kafka's consumer, such as those for SASL and TLS. */
    public Builder properties(Map<String, ?> properties) {
      ClientSettings.copy(properties, this.properties);
      return this;
    }

    /**
     * Checks the settings without calling the broker.
     *
     * @throws IllegalArgumentException naming the setting that is missing or refused
     */
    public KafkaDeadLetters build() {
      return new KafkaDeadLetters(this);
    }
  }
}
