package dev.backstop.kafka;

import static java.util.Objects.requireNonNull;

import dev.backstop.Credentials;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Internal;
import dev.backstop.spi.Sender;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Kafka topic to publish to. Messages with one key go to one partition, in order. Immutable. */
public final class KafkaDestination implements Destination {
  private final ClientSettings settings;
  private final String topic;
  private final String name;

  private KafkaDestination(Builder builder) {
    settings =
        ClientSettings.writing(builder.bootstrapServers, builder.properties, builder.credentials);
    if (builder.topic == null || builder.topic.isBlank()) {
      throw new IllegalArgumentException("topic is required");
    }
    if (builder.name != null && builder.name.isBlank()) {
      throw new IllegalArgumentException("name is blank; omit it to use the topic's name");
    }
    topic = builder.topic;
    name = builder.name == null ? topic : builder.name;
  }

  /** A builder that needs {@code bootstrapServers} and {@code topic}. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public String name() {
    return "kafka:" + name;
  }

  @Override
  @Internal
  public String address() {
    return "kafka://" + settings.cluster() + "/" + topic;
  }

  String topic() {
    return topic;
  }

  ClientSettings settings() {
    return settings;
  }

  @Override
  public Sender open() {
    return KafkaSender.open(settings, topic);
  }

  @Override
  public String toString() {
    return name();
  }

  /** The settings of a {@link KafkaDestination}. */
  public static final class Builder {
    private final Map<String, Object> properties = new HashMap<>();
    private @Nullable String bootstrapServers;
    private @Nullable Supplier<Credentials> credentials;
    private @Nullable String topic;
    private @Nullable String name;

    private Builder() {}

    /** The brokers to ask first, as {@code host:port} separated by commas. */
    public Builder bootstrapServers(String bootstrapServers) {
      this.bootstrapServers = requireNonNull(bootstrapServers, "bootstrapServers");
      return this;
    }

    /** The topic, which must exist when the consumer starts. */
    public Builder topic(String topic) {
      this.topic = requireNonNull(topic, "topic");
      return this;
    }

    /**
     * Names the destination {@code kafka:NAME} in the outbox and in metrics, in place of {@code
     * kafka:TOPIC}. A consumer that publishes to one topic name on two clusters needs it for one of
     * them. Unsent messages wait under the name they were stored with, so let the outbox empty
     * before you change it.
     */
    public Builder name(String name) {
      this.name = requireNonNull(name, "name");
      return this;
    }

    /**
     * Adds properties of Kafka's producer, such as those for SASL, TLS and compression. {@link
     * #build()} refuses the few that would break a guarantee.
     */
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
    public KafkaDestination build() {
      return new KafkaDestination(this);
    }
  }
}
