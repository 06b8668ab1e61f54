package dev.backstop.kafka;

import dev.backstop.Header;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The headers with which another tool says where a dead letter came from and why it failed. */
enum DeadLetterFormat {
  SPRING(
      "Spring Kafka",
      "kafka_dlt-original-",
      "kafka_dlt-(original|exception|key-exception)-.*|springDeserializerException(Key|Value)",
      FailureHeaders.spring("kafka_dlt-")),
  SPRING_RETRY_TOPIC(
      "Spring Kafka",
      "kafka_original-",
      "kafka_(original|exception|key-exception)-.*|retry_topic-.*",
      FailureHeaders.spring("kafka_")),
  // Applications use prefixes like the next three for headers of their own, so each name is listed.
  SPRING_CLOUD_STREAM(
      "Spring Cloud Stream",
      "x-original-",
      "x-original-(topic|partition|offset|timestamp(-type)?)|x-exception-(fqcn|message|stacktrace)",
      new FailureHeaders(
          List.of("x-exception-fqcn"),
          List.of("x-exception-message"),
          List.of("x-exception-stacktrace"))),
  SMALLRYE(
      "SmallRye",
      "dead-letter-",
      "dead-letter-(topic|partition|offset|reason|cause|(exception|cause)-class-name)",
      FailureHeaders.smallRye("dead-letter-")),
  SMALLRYE_RETRY_TOPIC(
      "SmallRye",
      "delayed-retry-",
      "delayed-retry-(topic|partition|offset|reason|cause|(exception|cause)-class-name|count"
          + "|(original|first-processing)-timestamp)",
      FailureHeaders.smallRye("delayed-retry-")),
  CONNECT(
      "Kafka Connect",
      "__connect.errors.",
      "__connect\\.errors\\..*",
      new FailureHeaders(
          List.of("__connect.errors.exception.class.name"),
          List.of("__connect.errors.exception.message"),
          List.of("__connect.errors.exception.stacktrace"))),
  STREAMS(
      "Kafka Streams",
      "__streams.errors.",
      "__streams\\.errors\\..*",
      new FailureHeaders(
          List.of("__streams.errors.exception"),
          List.of("__streams.errors.message"),
          List.of("__streams.errors.stacktrace"))),
  SHARE_GROUP(
      "a share group",
      "__dlq.errors.",
      "__dlq\\.errors\\..*",
      new FailureHeaders(List.of(), List.of("__dlq.errors.message"), List.of()));

  /** The names of the headers that describe the failure, each list from the most telling. */
  record FailureHeaders(List<String> exception, List<String> message, List<String> stackTrace) {
    static FailureHeaders spring(String prefix) {
      String value = prefix + "exception-";
      String key = prefix + "key-exception-";
      return new FailureHeaders(
          List.of(value + "cause-fqcn", value + "fqcn", key + "fqcn"),
          List.of(value + "message", key + "message"),
          List.of(value + "stacktrace", key + "stacktrace"));
    }

    static FailureHeaders smallRye(String prefix) {
      return new FailureHeaders(
          List.of(prefix + "exception-class-name"), List.of(prefix + "reason"), List.of());
    }
  }

  final String tool;

  /** Followed by {@code topic}, {@code partition} or {@code offset}. */
  final String originPrefix;

  @SuppressWarnings("ImmutableEnumChecker") // its lists are immutable
  final FailureHeaders failure;

  private final Pattern owned;

  DeadLetterFormat(String tool, String originPrefix, String owned, FailureHeaders failure) {
    this.tool = tool;
    this.originPrefix = originPrefix;
    this.owned = Pattern.compile(owned);
    this.failure = failure;
  }

  /** The format that a header belongs to; null for a header of the message itself. */
  static @Nullable DeadLetterFormat of(Header header) {
    for (DeadLetterFormat format : values()) {
      if (format.owned.matcher(header.name()).matches()) {
        return format;
      }
    }
    return null;
  }

  /** The group that a header says the record failed in; null if it says no such thing. */
  static @Nullable String groupIn(Header header) {
    String prefix =
        switch (header.name()) {
          // Backstop's own copies name the consumer, which is its group by default.
          case "kafka_dlt-original-consumer-group", "__dlq.errors.group", "backstop-consumer" -> "";
          // A sink connector reads as this group.
          case "__connect.errors.connector.name" -> "connect-";
          default -> null;
        };
    return prefix == null
        ? null
        : header.text().filter(name -> !name.isBlank()).map(prefix::concat).orElse(null);
  }

  /** Spring writes numbers as big-endian bytes, and the others as decimal text. */
  boolean binaryNumbers() {
    return this == SPRING || this == SPRING_RETRY_TOPIC || this == SPRING_CLOUD_STREAM;
  }

  /**
   * SmallRye puts its headers before those that it copies, where the others append. It also writes
   * the exception's cause in place of a stack trace.
   */
  boolean isSmallRye() {
    return this == SMALLRYE || this == SMALLRYE_RETRY_TOPIC;
  }
}
