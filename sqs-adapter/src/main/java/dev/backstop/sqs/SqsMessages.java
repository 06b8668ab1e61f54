package dev.backstop.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.Header;
import dev.backstop.Origin;
import dev.backstop.spi.RawMessage;
import java.math.BigInteger;
import java.util.Map;
import java.util.TreeMap;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;

/** Reads what SQS delivered. */
final class SqsMessages {
  private SqsMessages() {}

  /** On a standard queue the message group names a tenant, so it is no ordering key. */
  static RawMessage toMessage(Message message, String queue, boolean fifo) {
    Map<String, String> system = message.attributesAsStrings();
    String group = fifo ? system.get("MessageGroupId") : null;
    String sequenceNumber = fifo ? system.get("SequenceNumber") : null;
    return new RawMessage(
        Origin.sqs(queue, message.messageId()),
        group == null ? null : group.getBytes(UTF_8),
        message.body().getBytes(UTF_8),
        new TreeMap<>(message.messageAttributes())
            .entrySet().stream().map(entry -> toHeader(entry.getKey(), entry.getValue())).toList(),
        Long.parseLong(system.getOrDefault("SentTimestamp", "0")),
        sequenceNumber == null ? null : new BigInteger(sequenceNumber));
  }

  static int receiveCount(Message message) {
    return Integer.parseInt(
        message.attributesAsStrings().getOrDefault("ApproximateReceiveCount", "1"));
  }

  /** About how many bytes the message has. */
  static long size(Message message) {
    long size = message.body().length();
    for (MessageAttributeValue value : message.messageAttributes().values()) {
      size += value.stringValue() == null ? 0 : value.stringValue().length();
      size += value.binaryValue() == null ? 0 : value.binaryValue().asByteArrayUnsafe().length;
    }
    return size;
  }

  private static Header toHeader(String name, MessageAttributeValue value) {
    if (value.stringValue() != null) {
      return Header.of(name, value.stringValue());
    }
    return Header.ofBytes(
        name, value.binaryValue() == null ? null : value.binaryValue().asByteArrayUnsafe());
  }
}
