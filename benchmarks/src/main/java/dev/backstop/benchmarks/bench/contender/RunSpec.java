package dev.backstop.benchmarks.bench.contender;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * One run of a contender.
 *
 * @param source where its events are
 * @param idPrefix goes before each idempotency key, for runs that share an inbox; mostly empty
 * @param retentionMillis Backstop's retention; zero for the default
 */
public record RunSpec(
    Contender contender,
    Work work,
    Source source,
    String jdbcUrl,
    String idPrefix,
    long retentionMillis) {
  /** Every contender's connections. */
  public static final int POOL_SIZE = 16;

  /** For the contenders whose ordinary handlers share transactions. */
  public static final int MESSAGES_PER_TRANSACTION = 50;

  static final int SLOW_CONCURRENCY = 256;
  static final Duration BACKOFF = Duration.ofSeconds(1);

  /** Backstop's name for the consumer. */
  public static final String CONSUMER = "ledger";

  /** A run with default settings. */
  public static RunSpec of(Contender contender, Work work, Source source, String jdbcUrl) {
    return new RunSpec(contender, work, source, jdbcUrl, "", 0);
  }

  /** For the peers' Kafka consumers. */
  public Map<String, Object> kafkaSettings() {
    return Map.of(
        "bootstrap.servers",
        source.broker(),
        "group.id",
        source.group(),
        "auto.offset.reset",
        "earliest",
        "enable.auto.commit",
        false,
        "key.deserializer",
        ByteArrayDeserializer.class,
        "value.deserializer",
        ByteArrayDeserializer.class);
  }

  /**
   * A topic or a queue.
   *
   * @param broker Kafka's bootstrap servers, or the SQS endpoint
   * @param name the topic, or the queue's URL
   * @param group the consumer group; empty for a queue
   */
  public record Source(String broker, String name, String group) {
    /** How many partitions each topic has. */
    public static final int PARTITIONS = 6;

    /** Whether this is a standard SQS queue, which has no order. */
    public boolean onSqs() {
      return group.isEmpty();
    }
  }
}
