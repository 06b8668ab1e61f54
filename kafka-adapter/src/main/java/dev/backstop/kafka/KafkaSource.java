package dev.backstop.kafka;

import static java.util.Objects.requireNonNull;

import dev.backstop.spi.Intake;
import dev.backstop.spi.Receiver;
import dev.backstop.spi.Source;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads Kafka topics as a member of a consumer group. Only committed records are read, and the
 * group's offset never passes a record that is unfinished. Immutable.
 */
public final class KafkaSource implements Source {
  /** Where a group starts on a partition for which it has no offset. */
  public enum StartFrom {
    /** At the oldest record. */
    EARLIEST,
    /** After the newest record. A partition added while the consumer runs is read in full. */
    LATEST
  }

  private final ClientSettings settings;
  private final List<String> topics;
  private final @Nullable String groupId;
  private final StartFrom startFrom;

  private KafkaSource(Builder builder) {
    settings = ClientSettings.reading(builder.bootstrapServers, builder.properties);
    topics = builder.topics;
    groupId = builder.groupId;
    startFrom = builder.startFrom;
    if (topics.isEmpty() || topics.stream().anyMatch(String::isBlank)) {
      throw new IllegalArgumentException("topics needs at least one name, and none may be blank");
    }
    if (groupId != null && groupId.isBlank()) {
      throw new IllegalArgumentException("groupId is blank; omit it to use the consumer's name");
    }
  }

  /** A builder that needs {@code bootstrapServers} and {@code topics}. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public boolean ordered() {
    return true;
  }

  @Override
  public Set<String> names() {
    return Set.copyOf(topics);
  }

  @Override
  public Receiver open(Intake intake) {
    String group = groupId == null ? intake.consumer() : groupId;
    return KafkaReceiver.open(settings, topics, group, startFrom, intake);
  }

  /** Omits the properties, which may hold passwords. */
  @Override
  public String toString() {
    return "kafka:" + String.join(",", topics);
  }

  /** The settings of a {@link KafkaSource}. */
  public static final class Builder {
    private final Map<String, Object> properties = new HashMap<>();
    private @Nullable String bootstrapServers;
    private List<String> topics = List.of();
    private @Nullable String groupId;
    private StartFrom startFrom = StartFrom.EARLIEST;

    private Builder() {}

    /** The brokers to ask first, as {@code host:port} separated by commas. */
    public Builder bootstrapServers(String bootstrapServers) {
      this.bootstrapServers = requireNonNull(bootstrapServers, "bootstrapServers");
      return this;
    }

    /**
     * The topics to read. They must exist when the consumer starts. They share one set of
     * idempotency keys, so put the topic in the key if the same id can occur on two of them.
     */
    public Builder topics(String... topics) {
      return topics(List.of(topics));
    }

    /** Like {@link #topics(String...)}. */
    public Builder topics(Collection<String> topics) {
      this.topics = List.copyOf(new LinkedHashSet<>(topics));
      return this;
    }

    /** The consumer group. The default is the consumer's name. */
    public Builder groupId(String groupId) {
      this.groupId = requireNonNull(groupId, "groupId");
      return this;
    }

    /**
     * Adds properties of Kafka's consumer, such as those for SASL and TLS. {@link #build()} refuses
     * the few that would break a guarantee.
     */
    public Builder properties(Map<String, ?> properties) {
      ClientSettings.copy(properties, this.properties);
      return this;
    }

    /** Where to start when the group has no offset. The default is {@link StartFrom#EARLIEST}. */
    public Builder startFrom(StartFrom startFrom) {
      this.startFrom = requireNonNull(startFrom, "startFrom");
      return this;
    }

    /**
     * Checks the settings without calling the broker.
     *
     * @throws IllegalArgumentException naming the setting that is missing or refused
     */
    public KafkaSource build() {
      return new KafkaSource(this);
    }
  }
}
