package dev.backstop.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.backstop.Header;
import dev.backstop.OutgoingMessage;
import dev.backstop.spi.StoredText;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** How an outgoing message is written for SQS, and which messages cannot be. It makes no call. */
final class SqsEncoding {
  /** Of one message, and also of a whole batch. */
  static final int MAX_BYTES = 1 << 20;

  private static final int MAX_ATTRIBUTES = 10;
  private static final int TYPE_BYTES = "String".length();
  private static final Pattern NAME =
      Pattern.compile("(?!(?i:aws|amazon)\\.)(?!\\.)(?!.*\\.\\.)[A-Za-z0-9_.-]{1,256}(?<!\\.)");
  private static final Pattern FIFO_ID = Pattern.compile("[!-~]{1,128}");

  private SqsEncoding() {}

  static Optional<String> objection(OutgoingMessage message, int maxBytes) {
    byte[] payload = message.payload();
    if (payload == null || payload.length == 0) {
      return Optional.of("SQS takes no empty body and no tombstone");
    }
    if (message.headers().size() > MAX_ATTRIBUTES) {
      return Optional.of(
          "SQS takes %d attributes, and the message has %d headers, Backstop's own included"
              .formatted(MAX_ATTRIBUTES, message.headers().size()));
    }
    long size = size(message);
    if (size > maxBytes) {
      return Optional.of(
          "the message has %d bytes with its headers, and the queue takes %d"
              .formatted(size, maxBytes));
    }
    if (text(payload) == null) {
      return Optional.of(
          "an SQS body must be UTF-8 text without control characters; encode it, say as Base64");
    }
    Set<String> names = new HashSet<>();
    for (Header header : message.headers()) {
      String problem = objection(header, names);
      if (problem != null) {
        return Optional.of("header '" + StoredText.of(header.name(), 80) + "' " + problem);
      }
    }
    return Optional.empty();
  }

  private static @Nullable String objection(Header header, Set<String> earlierNames) {
    if (!NAME.matcher(header.name()).matches()) {
      return "is no SQS attribute name: use up to 256 of A-Z a-z 0-9 _ - and single inner dots,"
          + " not starting with AWS. or Amazon.";
    }
    if (!earlierNames.add(header.name())) {
      return "is repeated, which an SQS attribute cannot be";
    }
    byte[] value = header.value();
    return value == null || value.length == 0 ? "is empty, which an SQS attribute cannot be" : null;
  }

  /** The bytes that SQS counts: the body, and each attribute's name, type and value. */
  static long size(OutgoingMessage message) {
    byte[] payload = message.payload();
    return (payload == null ? 0 : payload.length)
        + message.headers().stream().mapToLong(header -> TYPE_BYTES + (long) header.size()).sum();
  }

  /** Encodes a message to which there is no {@link #objection}. */
  static SendMessageBatchRequestEntry.Builder encode(OutgoingMessage message, boolean fifo) {
    Map<String, MessageAttributeValue> attributes = new HashMap<>();
    byte[] id = null;
    for (Header header : message.headers()) {
      byte[] value = requireNonNull(header.value());
      attributes.put(header.name(), attribute(value));
      if (header.name().equals(OutgoingMessage.ID_HEADER)) {
        id = value;
      }
    }
    SendMessageBatchRequestEntry.Builder entry =
        SendMessageBatchRequestEntry.builder()
            .messageBody(new String(requireNonNull(message.payload()), UTF_8))
            .messageAttributes(attributes);
    if (fifo) {
      String deduplicationId = id == null ? UUID.randomUUID().toString() : fifoId(id);
      byte[] key = message.key();
      entry
          .messageDeduplicationId(deduplicationId)
          .messageGroupId(key == null ? deduplicationId : fifoId(key));
    }
    return entry;
  }

  private static MessageAttributeValue attribute(byte[] value) {
    String text = text(value);
    MessageAttributeValue.Builder attribute = MessageAttributeValue.builder();
    return text == null
        ? attribute.dataType("Binary").binaryValue(SdkBytes.fromByteArrayUnsafe(value)).build()
        : attribute.dataType("String").stringValue(text).build();
  }

  /** The bytes themselves if SQS allows them as a group or deduplication id; else their hash. */
  static String fifoId(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (FIFO_ID.matcher(text).matches()) {
      return text;
    }
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }

  /** The bytes as text that SQS accepts, or null. */
  private static @Nullable String text(byte[] bytes) {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.chars().allMatch(SqsEncoding::allowed) ? text : null;
    } catch (CharacterCodingException e) {
      return null;
    }
  }

  private static boolean allowed(int c) {
    return c == '\t' || c == '\n' || c == '\r' || (c >= ' ' && c <= 0xFFFD);
  }
}
