package dev.backstop.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.backstop.Decoder;
import java.io.IOException;

/** Decodes what SNS sends to a queue whose subscription does not use raw message delivery. */
public final class SnsDecoder {
  private static final ObjectMapper JSON = new ObjectMapper();

  private SnsDecoder() {}

  /**
   * A decoder that gives {@code decoder} the {@code Message} inside the SNS envelope. A body that
   * is no SNS notification is undecodable. Parked messages and dead letters keep the envelope.
   */
  public static <T> Decoder<T> unwrap(Decoder<T> decoder) {
    requireNonNull(decoder, "decoder");
    return bytes -> decoder.decode(content(bytes));
  }

  private static byte[] content(byte[] body) throws IOException {
    JsonNode envelope;
    try {
      envelope = JSON.readTree(body);
    } catch (JsonProcessingException e) {
      throw notAnEnvelope(); // without the cause, which quotes the payload
    }
    JsonNode message = envelope.path("Message");
    if (!envelope.path("Type").asText().equals("Notification") || !message.isTextual()) {
      throw notAnEnvelope();
    }
    return message.textValue().getBytes(UTF_8);
  }

  private static IllegalArgumentException notAnEnvelope() {
    return new IllegalArgumentException(
        "The body is not an SNS notification. If the subscription uses raw message delivery,"
            + " use the decoder without SnsDecoder.unwrap.");
  }
}
