package dev.backstop.testkit;

import dev.backstop.testkit.internal.Loopback;
import dev.backstop.testkit.internal.Topics;
import java.util.HashMap;
import java.util.Map;

/**
 * A real, single-node Kafka cluster in this JVM. Needs {@code org.apache.kafka:kafka_2.13}.
 *
 * <p>Transactions and both group protocols work. Groups form at once, a silent KIP-848 member is
 * dropped after 10 seconds, records may be 64 MiB, and topics are not created on first use.
 * Thread-safe.
 */
public final class LocalKafka implements AutoCloseable {
  private final int port;
  private final ScratchDirectory directory;
  private final KafkaNode node;
  private final Cleanup cleanup;

  private LocalKafka(int port, Map<String, String> properties) {
    this.port = port;
    this.directory = new ScratchDirectory("backstop-kafka-");
    this.node = new KafkaNode(directory.path(), port, properties);
    this.cleanup = new Cleanup(this::destroy);
  }

  /** Starts a broker on a free port. */
  public static LocalKafka start() {
    return builder().start();
  }

  /** Returns a builder for a broker with other settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the port of the plaintext listener on 127.0.0.1. */
  public int port() {
    return port;
  }

  /** Returns the value for a client's {@code bootstrap.servers}. */
  public String bootstrapServers() {
    return Loopback.HOST + ":" + port;
  }

  /** Creates a topic and returns once it can be used. */
  public void createTopic(String name, int partitions) {
    createTopic(name, partitions, Map.of());
  }

  /** Creates a topic with settings such as {@code cleanup.policy}. */
  public void createTopic(String name, int partitions, Map<String, String> config) {
    Topics.create(bootstrapServers(), name, partitions, config);
  }

  /** Shuts the broker down. The data stays. */
  public synchronized void stop() {
    node.stop();
  }

  /** Stops the broker if it runs, and starts it again on the same port with the same data. */
  public synchronized void restart() {
    cleanup.requireNotRun("LocalKafka");
    node.stop();
    node.start();
  }

  /** Ends the broker and deletes its data. */
  @Override
  public void close() {
    cleanup.run();
  }

  private synchronized void firstStart() {
    cleanup.requireNotRun("LocalKafka");
    node.format();
    node.start();
  }

  private synchronized void destroy() {
    try {
      node.stop();
    } finally {
      directory.close();
    }
  }

  /** Settings of a {@link LocalKafka}. */
  public static final class Builder {
    private final Map<String, String> properties = new HashMap<>();
    private int port;

    private Builder() {}

    /** Sets the port. The default, 0, takes a free one. */
    public Builder port(int port) {
      this.port = port;
      return this;
    }

    /**
     * Sets any broker property. A value for {@code listeners}, such as {@code
     * SASL_PLAINTEXT://127.0.0.1:9094}, adds to the plaintext listener rather than replacing it.
     */
    public Builder property(String name, String value) {
      properties.put(name, value);
      return this;
    }

    /** Starts the broker and returns once it accepts connections. */
    public LocalKafka start() {
      OptionalDependency.require(
          "LocalKafka", "kafka.server.KafkaRaftServer", "org.apache.kafka:kafka_2.13");
      LocalKafka kafka = new LocalKafka(Loopback.portFor("Kafka", port), properties);
      try {
        kafka.firstStart();
        return kafka;
      } catch (RuntimeException e) {
        kafka.close();
        throw e;
      }
    }
  }
}
