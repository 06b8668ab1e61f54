package dev.backstop.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.backstop.Decoder;
import dev.backstop.Header;
import dev.backstop.Message;
import dev.backstop.spi.Envelope;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Decodes what SNS sends to a queue whose subscription does not use raw message delivery. */
public final class SnsDecoder {
  private static final ObjectMapper JSON = new ObjectMapper();

  private SnsDecoder() {}

  /**
   * A decoder that gives {@code decoder} the {@code Message} inside the SNS envelope, with the
   * envelope's {@code MessageAttributes} as further headers. A body that is no SNS notification is
   * undecodable. Parked messages and dead letters keep the envelope.
   *
   * <p>Copies are compared by the message inside. Without an {@code idempotencyKey}, a message is
   * identified by SNS's {@code MessageId}. Both need this decoder to be the one that the consumer
   * is given, with no other wrapped around it.
   */
  public static <T> Decoder<T> unwrap(Decoder<T> decoder) {
    return new Unwrapping<>(requireNonNull(decoder, "decoder"));
  }

  private record Unwrapping<T>(Decoder<T> inner) implements Decoder<T>, Envelope {
    @Override
    public T decode(byte[] bytes) throws Exception {
      return inner.decode(content(envelope(bytes)));
    }

    @Override
    public T decodeMessage(Message<byte[]> message) throws Exception {
      JsonNode envelope = envelope(message.payload());
      List<Header> headers =
          Stream.concat(message.headers().stream(), attributes(envelope)).toList();
      return inner.decodeMessage(new UnwrappedMessage(message, content(envelope), headers));
    }

    @Override
    public Opened open(byte[] payload) throws IOException {
      JsonNode envelope = envelope(payload);
      String id = envelope.path("MessageId").asText();
      return new Opened(content(envelope), id.isBlank() ? null : id);
    }
  }

  private static JsonNode envelope(byte[] body) throws IOException {
    JsonNode envelope;
    try {
      envelope = JSON.readTree(body);
    } catch (JsonProcessingException e) {
      throw notAnEnvelope(); // without the cause, which quotes the payload
    }
    if (!envelope.path("Type").asText().equals("Notification")
        || !envelope.path("Message").isTextual()) {
      throw notAnEnvelope();
    }
    return envelope;
  }

  private static byte[] content(JsonNode envelope) {
    return envelope.path("Message").asText().getBytes(UTF_8);
  }

  private static Stream<Header> attributes(JsonNode envelope) {
    return envelope.path("MessageAttributes").properties().stream()
        .sorted(Map.Entry.comparingByKey())
        .map(attribute -> toHeader(attribute.getKey(), attribute.getValue()));
  }

  private static Header toHeader(String name, JsonNode attribute) {
    String value = attribute.path("Value").asText();
    return attribute.path("Type").asText().startsWith("Binary")
        ? Header.ofBytes(name, Base64.getMimeDecoder().decode(value))
        : Header.of(name, value);
  }

  private static IllegalArgumentException notAnEnvelope() {
    return new IllegalArgumentException(
        "The body is not an SNS notification. If the subscription uses raw message delivery,"
            + " use the decoder without SnsDecoder.unwrap.");
  }
}
