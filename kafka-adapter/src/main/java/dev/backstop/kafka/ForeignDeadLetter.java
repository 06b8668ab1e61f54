package dev.backstop.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.Header;
import dev.backstop.Origin;
import dev.backstop.spi.DeadLetterSource.Entry;
import dev.backstop.spi.RawMessage;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record of another tool's dead-letter topic. A header that is malformed counts as absent, and no
 * header is ever deserialized as a Java object.
 */
final class ForeignDeadLetter {
  private static final Pattern TOPIC = Pattern.compile("[A-Za-z0-9._-]{1,249}");
  private static final Pattern DECIMAL = Pattern.compile("\\d{1,18}");
  private static final long ABSENT = -1;

  private final RawMessage record;

  /** The tools' headers, oldest first. */
  private final List<Header> headers;

  /** In the order of their headers: the first knows the origin, and the last the failure. */
  private final List<DeadLetterFormat> formats;

  ForeignDeadLetter(RawMessage record) {
    this.record = record;
    this.headers = oldestFirst(record.headers());
    this.formats = headers.stream().map(DeadLetterFormat::of).filter(Objects::nonNull).toList();
  }

  /** Exact for the headers of one tool. Of a mix, SmallRye's are taken as the later ones. */
  private static List<Header> oldestFirst(List<Header> all) {
    List<Header> appended = new ArrayList<>();
    Deque<Header> prepended = new ArrayDeque<>();
    for (Header header : all) {
      DeadLetterFormat format = DeadLetterFormat.of(header);
      if (format != null && format.isSmallRye()) {
        prepended.addFirst(header);
      } else if (format != null) {
        appended.add(header);
      }
    }
    appended.addAll(prepended);
    return appended;
  }

  /**
   * The group that it failed in last, or an empty string if no header says. An earlier group may
   * have processed the record since, when it was replayed to the topic that they share.
   */
  String group() {
    return record.headers().stream()
        .map(DeadLetterFormat::groupIn)
        .filter(Objects::nonNull)
        .reduce("", (earlier, later) -> later);
  }

  /** Whether a share group wrote it, which copies no headers and by default no key or value. */
  boolean lacksItsRecord() {
    return formats.contains(DeadLetterFormat.SHARE_GROUP);
  }

  /** The message under its first origin, or under its place in this topic if that is unknown. */
  RawMessage message() {
    return messageBy(formats);
  }

  /** Version 0.1.0 knew fewer formats, and what it imported must stay a duplicate. */
  private @Nullable RawMessage asEarlierImported() {
    List<DeadLetterFormat> known =
        formats.stream()
            .filter(
                format -> format != DeadLetterFormat.SPRING_CLOUD_STREAM && !format.isSmallRye())
            .toList();
    return known.size() == formats.size() ? null : messageBy(known);
  }

  private RawMessage messageBy(List<DeadLetterFormat> understood) {
    Origin origin = record.origin();
    long timestamp = ABSENT;
    for (DeadLetterFormat format : new LinkedHashSet<>(understood)) {
      String topic = first(format.originPrefix + "topic").flatMap(Header::text).orElse("");
      long partition = number(format, "partition", Integer.BYTES);
      long offset = number(format, "offset", Long.BYTES);
      if (TOPIC.matcher(topic).matches()
          && partition >= 0
          && partition <= Integer.MAX_VALUE
          && offset >= 0) {
        origin = Origin.kafka(topic, (int) partition, offset);
        timestamp = number(format, "timestamp", Long.BYTES);
        break;
      }
    }
    return new RawMessage(
        origin,
        record.key(),
        record.payload(),
        record.headers().stream().filter(header -> DeadLetterFormat.of(header) == null).toList(),
        timestamp < 0 ? record.timestamp() : timestamp,
        null);
  }

  /** Describes the failure of {@code message}. */
  Entry entry(RawMessage message) {
    for (int i = formats.size() - 1; i >= 0; i--) {
      DeadLetterFormat format = formats.get(i);
      String exception = lastText(format.failure.exception());
      String reason = lastText(format.failure.message());
      String stackTrace = lastText(format.failure.stackTrace());
      if (exception != null || reason != null || stackTrace != null) {
        String why = (reason == null ? noReason(format) : reason) + causedBy(format);
        return new Entry(
            message, exception, why, stackTrace, attempts(), group(), asEarlierImported());
      }
    }
    String reason =
        formats.isEmpty()
            ? "No header says why it failed"
            : noReason(formats.get(formats.size() - 1));
    return new Entry(message, null, reason, null, attempts(), group(), asEarlierImported());
  }

  /**
   * The entry for a share group's dead letter whose record cannot be read again. With nothing
   * copied, its payload is empty rather than null, which would replay as a tombstone.
   */
  Entry entryWithoutRecord() {
    RawMessage message = message();
    Entry entry = entry(message);
    if (message.key() != null || message.payload() != null) {
      return entry;
    }
    return new Entry(
        message.withPayload(new byte[0]),
        null,
        "The payload is lost: the share group did not copy it"
            + " (errors.deadletterqueue.copy.record.enable), and its topic no longer has it."
            + " Edit or discard this dead letter. The failure was: "
            + entry.reason(),
        null,
        entry.attempts(),
        entry.group(),
        entry.asEarlierImported());
  }

  private String causedBy(DeadLetterFormat format) {
    if (!format.isSmallRye()) {
      return "";
    }
    String cause =
        Stream.of("cause-class-name", "cause")
            .map(field -> lastText(List.of(format.originPrefix + field)))
            .filter(Objects::nonNull)
            .collect(Collectors.joining(": "));
    return cause.isEmpty() ? "" : "; caused by " + cause;
  }

  private static String noReason(DeadLetterFormat format) {
    return "Dead-lettered by " + format.tool + ", with no message";
  }

  private int attempts() {
    long deliveries = number(DeadLetterFormat.SHARE_GROUP, "delivery.count", Integer.BYTES);
    // Spring numbers the attempt that the next topic would make.
    byte[] next = last("retry_topic-attempts").map(Header::value).orElse(new byte[0]);
    long made = next.length == 1 || next.length == 4 ? new BigInteger(next).longValue() - 1 : 0;
    return (int) Math.min(Integer.MAX_VALUE, Math.max(0, Math.max(deliveries, made)));
  }

  private long number(DeadLetterFormat format, String field, int width) {
    byte[] value = first(format.originPrefix + field).map(Header::value).orElse(new byte[0]);
    if (format.binaryNumbers()) {
      return value.length == width ? new BigInteger(value).longValue() : ABSENT;
    }
    String text = new String(value, UTF_8);
    return DECIMAL.matcher(text).matches() ? Long.parseLong(text) : ABSENT;
  }

  private @Nullable String lastText(List<String> names) {
    return names.stream()
        .flatMap(name -> last(name).flatMap(Header::text).stream())
        .filter(text -> !text.isBlank())
        .findFirst()
        .orElse(null);
  }

  private Optional<Header> first(String name) {
    return named(name).findFirst();
  }

  private Optional<Header> last(String name) {
    return named(name).reduce((earlier, later) -> later);
  }

  private Stream<Header> named(String name) {
    return headers.stream().filter(header -> header.name().equals(name));
  }
}
