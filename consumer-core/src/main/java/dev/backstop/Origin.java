package dev.backstop;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a broker held a message. Its text is {@code kafka:payments/3@1207} or {@code
 * sqs:payments/MESSAGE-ID}.
 */
public final class Origin {
  private static final Pattern KAFKA =
      Pattern.compile("kafka:(.*)/(-?\\d{1,10})@(-?\\d{1,19})", Pattern.DOTALL);
  private static final Pattern SQS = Pattern.compile("sqs:([^/]*)/(.+)", Pattern.DOTALL);

  private final String source;
  private final int partition;
  private final long offset;
  private final @Nullable String messageId;

  private Origin(String source, int partition, long offset, @Nullable String messageId) {
    this.source = requireNonNull(source, "source");
    this.partition = partition;
    this.offset = offset;
    this.messageId = messageId;
  }

  /** The origin of a Kafka record. */
  public static Origin kafka(String topic, int partition, long offset) {
    return new Origin(topic, partition, offset, null);
  }

  /** The origin of an SQS message, by the queue's name. */
  public static Origin sqs(String queue, String messageId) {
    return new Origin(queue, 0, 0, requireNonNull(messageId, "messageId"));
  }

  /**
   * Reads what {@link #toString()} wrote.
   *
   * @throws IllegalArgumentException on any other text
   */
  public static Origin parse(String text) {
    Matcher kafka = KAFKA.matcher(text);
    if (kafka.matches()) {
      return kafka(
          kafka.group(1), Integer.parseInt(kafka.group(2)), Long.parseLong(kafka.group(3)));
    }
    Matcher sqs = SQS.matcher(text);
    if (sqs.matches()) {
      return sqs(sqs.group(1), sqs.group(2));
    }
    throw new IllegalArgumentException(
        "an origin is kafka:TOPIC/PARTITION@OFFSET or sqs:QUEUE/MESSAGE-ID");
  }

  /** The name of the topic or queue. */
  public String source() {
    return source;
  }

  /** The Kafka partition; empty on SQS. */
  public OptionalInt partition() {
    return messageId == null ? OptionalInt.of(partition) : OptionalInt.empty();
  }

  /** The Kafka offset; empty on SQS. */
  public OptionalLong offset() {
    return messageId == null ? OptionalLong.of(offset) : OptionalLong.empty();
  }

  /** The SQS MessageId; empty on Kafka. */
  public Optional<String> messageId() {
    return Optional.ofNullable(messageId);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Origin that
        && source.equals(that.source)
        && partition == that.partition
        && offset == that.offset
        && Objects.equals(messageId, that.messageId);
  }

  @Override
  public int hashCode() {
    return Objects.hash(source, partition, offset, messageId);
  }

  @Override
  public String toString() {
    return messageId == null
        ? "kafka:" + source + "/" + partition + "@" + offset
        : "sqs:" + source + "/" + messageId;
  }
}
