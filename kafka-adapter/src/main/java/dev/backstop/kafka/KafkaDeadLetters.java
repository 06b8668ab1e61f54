package dev.backstop.kafka;

import static java.util.Objects.requireNonNull;

import dev.backstop.BackstopException;
import dev.backstop.Credentials;
import dev.backstop.spi.DeadLetterSource;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.StoredText;
import dev.backstop.triage.TriageException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A dead-letter topic to import from. It understands the headers of Spring Kafka, Spring Cloud
 * Stream, SmallRye, Kafka Connect, Kafka Streams and share groups, and takes other records as they
 * are. The topic is not changed: progress is kept in a consumer group. Immutable.
 *
 * <p>If the topic holds records that failed in several consumer groups, an import is refused until
 * {@link Builder#failedIn} says which to take.
 */
public final class KafkaDeadLetters implements DeadLetterSource {
  private static final int MAX_GROUPS_NAMED = 20;

  private final ClientSettings settings;
  private final String topic;
  private final @Nullable String groupId;
  private final Set<String> failedIn;

  private KafkaDeadLetters(Builder builder) {
    settings =
        ClientSettings.reading(builder.bootstrapServers, builder.properties, builder.credentials);
    if (builder.topic == null || builder.topic.isBlank()) {
      throw new IllegalArgumentException("topic is required");
    }
    topic = builder.topic;
    groupId = builder.groupId;
    failedIn = builder.failedIn;
  }

  /** A builder that needs {@code bootstrapServers} and {@code topic}. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public String name() {
    return "kafka:" + topic;
  }

  /**
   * Reads the whole topic, and counts its records by the consumer group that they failed in. Those
   * that name no group are counted under the empty string.
   *
   * @throws BackstopException if the topic cannot be read
   */
  public Map<String, Long> groups() {
    try (ClusterAdmin cluster = new ClusterAdmin(settings)) {
      return read(cluster, null, KafkaDeadLetters::countByGroup);
    }
  }

  @Override
  public void drain(String consumer, Consumer<List<Entry>> store) {
    try (ClusterAdmin cluster = new ClusterAdmin(settings);
        RecordLookup lookup = new RecordLookup(settings)) {
      read(
          cluster,
          groupId == null ? "backstop-import-" + consumer : groupId,
          reader -> {
            if (failedIn.isEmpty()) {
              refuseSeveralGroups(countByGroup(reader), consumer);
            }
            new TopicImport(reader, lookup, cluster, failedIn).run(store);
            return reader;
          });
    }
  }

  private <T> T read(ClusterAdmin cluster, @Nullable String group, Function<TopicReader, T> work) {
    Set<TopicPartition> partitions = ClusterAdmin.partitions(cluster.describe(List.of(topic)));
    Map<String, Object> properties = settings.forConsumer(group);
    properties.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 50);
    KafkaConsumer<byte[], byte[]> client = settings.create(() -> new KafkaConsumer<>(properties));
    try {
      return work.apply(TopicReader.of(client, partitions));
    } catch (KafkaException e) {
      throw cluster.explain(
          e, "topic '" + topic + "'" + (group == null ? "" : " with group '" + group + "'"));
    } finally {
      ClientVersions.close(client, Duration.ofSeconds(1));
    }
  }

  /** From the beginning: the records since the last import may all be a second group's. */
  private static Map<String, Long> countByGroup(TopicReader reader) {
    Map<String, Long> counts = new TreeMap<>();
    reader.seek(reader::beginning);
    for (List<RawMessage> batch = reader.next(); !batch.isEmpty(); batch = reader.next()) {
      batch.forEach(record -> counts.merge(new ForeignDeadLetter(record).group(), 1L, Long::sum));
    }
    return Collections.unmodifiableMap(counts);
  }

  private void refuseSeveralGroups(Map<String, Long> counts, String consumer) {
    if (counts.keySet().stream().filter(group -> !group.isEmpty()).count() < 2) {
      return;
    }
    String groups =
        counts.entrySet().stream()
            .limit(MAX_GROUPS_NAMED)
            .map(
                count ->
                    "'%s' (%d)".formatted(StoredText.of(count.getKey(), 300), count.getValue()))
            .collect(Collectors.joining(", ", "", counts.size() > MAX_GROUPS_NAMED ? ", ..." : ""));
    throw new TriageException(
        TriageException.Problem.REFUSED,
        ("Nothing was imported: topic %s holds records that failed in several consumer groups: %s."
                + " A record that failed in another group may already be applied here. Name the"
                + " group that %s replaces, with --failed-in GROUP or the builder's failedIn.")
            .formatted(topic, groups, consumer));
  }

  @Override
  public String toString() {
    return name();
  }

  /** The settings of a {@link KafkaDeadLetters}. */
  public static final class Builder {
    private final Map<String, Object> properties = new HashMap<>();
    private @Nullable String bootstrapServers;
    private @Nullable Supplier<Credentials> credentials;
    private @Nullable String topic;
    private @Nullable String groupId;
    private Set<String> failedIn = Set.of();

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

    /**
     * Takes only the records that failed in these consumer groups. The empty string stands for
     * records that name no group. The others can still be imported later. By default every record
     * is taken, provided that they name one group at most.
     */
    public Builder failedIn(String... groups) {
      this.failedIn = Set.copyOf(List.of(groups));
      return this;
    }

    /** Adds properties of Kafka's consumer, such as those for SASL and TLS. */
    public Builder properties(Map<String, ?> properties) {
      ClientSettings.copy(properties, this.properties);
      return this;
    }

    /** A SASL user and password that rotate, as for {@link KafkaSource.Builder#credentials}. */
    public Builder credentials(Supplier<Credentials> credentials) {
      this.credentials = requireNonNull(credentials, "credentials");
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
