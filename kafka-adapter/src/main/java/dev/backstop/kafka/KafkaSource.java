package dev.backstop.kafka;

import static java.util.Objects.requireNonNull;

import dev.backstop.Credentials;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Intake;
import dev.backstop.spi.Internal;
import dev.backstop.spi.Receiver;
import dev.backstop.spi.Rereader;
import dev.backstop.spi.Source;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.kafka.common.TopicPartition;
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
    /**
     * After the newest record. A partition or topic added while the consumer runs is read in full.
     */
    LATEST
  }

  private static final Instant LAST_TIME = Instant.parse("9999-12-31T23:59:59Z");

  private final ClientSettings settings;
  private final Subscription subscription;
  private final @Nullable String groupId;
  private final StartFrom startFrom;
  private final @Nullable Instant startTime;

  private KafkaSource(Builder builder) {
    settings =
        ClientSettings.reading(builder.bootstrapServers, builder.properties, builder.credentials);
    subscription = subscription(builder.topics, builder.topicPattern);
    groupId = builder.groupId;
    startFrom = builder.startFrom;
    startTime = builder.startTime;
    if (startTime != null && (startTime.isBefore(Instant.EPOCH) || startTime.isAfter(LAST_TIME))) {
      throw new IllegalArgumentException(
          "the start time (%s) must be between the years 1970 and 9999".formatted(startTime));
    }
    if (groupId != null && groupId.isBlank()) {
      throw new IllegalArgumentException("groupId is blank; omit it to use the consumer's name");
    }
  }

  private static Subscription subscription(List<String> topics, @Nullable String pattern) {
    if (pattern == null) {
      if (topics.isEmpty() || topics.stream().anyMatch(String::isBlank)) {
        throw new IllegalArgumentException(
            "topics needs at least one name, and none may be blank; or give a topicPattern");
      }
      return new NamedTopics(topics);
    }
    if (!topics.isEmpty()) {
      throw new IllegalArgumentException(
          "topics and topicPattern are both set; keep one, or add the names to the pattern with |");
    }
    if (pattern.isBlank()) {
      throw new IllegalArgumentException("topicPattern is blank, so no topic could match it");
    }
    try {
      return new MatchingTopics(Pattern.compile(pattern));
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "topicPattern (%s) is no regular expression: %s. For any characters, write .*"
              .formatted(pattern, e.getDescription()),
          e);
    }
  }

  /** A builder that needs {@code bootstrapServers}, and {@code topics} or {@code topicPattern}. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public boolean ordered() {
    return true;
  }

  @Override
  @Internal
  public Set<String> names() {
    return subscription.names();
  }

  @Override
  @Internal
  public Destination standIn(Destination destination) {
    if (destination instanceof KafkaDestination kafka
        && subscription.picksUp(kafka.topic())
        && settings.sharesABrokerWith(kafka.settings())) {
      throw new IllegalArgumentException(
          ("topicPattern %s matches the topic '%s', to which the consumer sends, so it would read"
                  + " its own messages in a loop. Begin the pattern with (?!%s$), or use topics if"
                  + " it should read them")
              .formatted(subscription, kafka.topic(), kafka.topic().replace(".", "\\.")));
    }
    return destination;
  }

  @Override
  public Receiver open(Intake intake) {
    return KafkaReceiver.open(
        settings, subscription, groupOf(intake.consumer()), this::startAmong, intake);
  }

  @Override
  @Internal
  public boolean rereads() {
    return true;
  }

  @Override
  @Internal
  public Rereader reread(String consumer) {
    return new KafkaRereader(settings, subscription, groupOf(consumer));
  }

  private String groupOf(String consumer) {
    return groupId == null ? consumer : groupId;
  }

  private StartOffsets startAmong(Set<TopicPartition> existing) {
    if (startTime != null) {
      return new StartOffsets.AtTime(startTime);
    }
    // A partition that is added later has no history to skip.
    return new StartOffsets.AtEitherEnd(startFrom == StartFrom.LATEST ? existing : Set.of());
  }

  /** Omits the properties, which may hold passwords. */
  @Override
  public String toString() {
    return "kafka:" + subscription;
  }

  /** The settings of a {@link KafkaSource}. */
  public static final class Builder {
    private final Map<String, Object> properties = new HashMap<>();
    private @Nullable String bootstrapServers;
    private @Nullable Supplier<Credentials> credentials;
    private List<String> topics = List.of();
    private @Nullable String topicPattern;
    private @Nullable String groupId;
    private StartFrom startFrom = StartFrom.EARLIEST;
    private @Nullable Instant startTime;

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

    /**
     * Reads every topic whose whole name matches this regular expression, in place of {@code
     * topics}. Topics that are created or deleted later are noticed within seconds, and none need
     * match at the start. They share one set of idempotency keys.
     *
     * <p>A consumer is refused if the pattern matches a topic that it sends to.
     */
    public Builder topicPattern(String regex) {
      this.topicPattern = requireNonNull(regex, "topicPattern");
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

    /**
     * A SASL user and password that rotate, in place of the property {@code sasl.jaas.config}. The
     * supplier is asked each time a connection signs in. The properties must give {@code
     * security.protocol}, and PLAIN or SCRAM as {@code sasl.mechanism}.
     *
     * @see Credentials#fromFile(String, java.nio.file.Path)
     */
    public Builder credentials(Supplier<Credentials> credentials) {
      this.credentials = requireNonNull(credentials, "credentials");
      return this;
    }

    /** Where to start when the group has no offset. The default is {@link StartFrom#EARLIEST}. */
    public Builder startFrom(StartFrom startFrom) {
      this.startFrom = requireNonNull(startFrom, "startFrom");
      this.startTime = null;
      return this;
    }

    /**
     * Where the group has no offset, starts at the first record whose timestamp is this time or
     * later. If the time has not come, such a partition waits for it. It never moves a group that
     * has an offset.
     */
    public Builder startFrom(Instant time) {
      this.startTime = requireNonNull(time, "startFrom");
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
