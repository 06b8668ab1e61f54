package dev.backstop.it.effects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.backstop.Decoder;
import dev.backstop.PermanentException;
import dev.backstop.it.effects.Sink.Arrival;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every dead letter is copied, whatever the limits of the copy's destination. */
class DeadLetterCopyTest extends EffectsFixture {
  private final Instant yesterday = Instant.now().minus(Duration.ofDays(1));

  @BeforeEach
  void useKafka() {
    use(Broker.KAFKA);
  }

  @Test
  void aCopyOnKafkaIsTheMessageItselfOrElseAPointer() throws IOException {
    Sink sink = rig.closing(Sink.refusingOver(3_000));
    ProducerRecord<byte[], byte[]> again = record("again", "payload");
    again
        .headers()
        .add("trace", null)
        .add("trace", new byte[0])
        .add("backstop-reason", bytes("old"));
    Channel.send(
        List.of(
            again,
            record("tombstone", null),
            record("empty", ""),
            record("large", Sink.incompressible(9_000))));

    failEverythingWithCopiesTo(sink);

    List<Arrival> copies = sink.await(4);
    Arrival copy = withKey("again", copies);
    assertThat(copy.payload()).isEqualTo("payload");
    assertThat(copy.header("trace")).containsExactly(null, "");
    assertThat(copy.header("backstop-reason")).containsExactly("no good");
    assertThat(copy.header("backstop-kind")).containsExactly("permanent");
    assertThat(copy.header("backstop-dead-letter")).containsExactly(column("id", "payload"));
    assertThat(copy.header("backstop-timestamp"))
        .containsExactly(Instant.ofEpochMilli(yesterday.toEpochMilli()).toString());
    assertThat(copy.timestamp()).isGreaterThan(yesterday.plus(Duration.ofHours(23)).toEpochMilli());
    assertThat(withKey("tombstone", copies).payload()).isNull();
    assertThat(withKey("empty", copies).payload()).isEmpty();
    long pointed = inForm("pointer", copies).get(0).get("backstop-dead-letter").asLong();
    assertThat(rig.store.triage().payload(pointed).original()).hasSize(9_000);
    assertThat(copies).extracting(Arrival::id).hasSize(4).doesNotHaveDuplicates();
  }

  @Test
  void aCopyOnSqsUsesAnEnvelopeAtTheAttributeLimitAndAPointerAtTheSizeLimit() throws IOException {
    Sink sink = rig.closing(Sink.on(Broker.SQS_FIFO));
    ProducerRecord<byte[], byte[]> full = record("full", "payload");
    IntStream.range(0, 10).forEach(i -> full.headers().add("h" + i, bytes("v" + i)));
    Channel.send(
        List.of(
            record("plain", "payload"),
            full,
            record("tombstone", null),
            record("empty", ""),
            record("large", "x".repeat((1 << 20) - 200))));

    failEverythingWithCopiesTo(sink);

    List<Arrival> copies = sink.await(5);
    assertThat(withKey("plain", copies).payload()).isEqualTo("payload");
    assertThat(inForm("pointer", copies)).hasSize(1);
    Map<String, JsonNode> envelopes = new HashMap<>();
    for (JsonNode envelope : inForm("envelope", copies)) {
      envelopes.put(new String(envelope.get("key").binaryValue(), UTF_8), envelope);
    }
    assertThat(envelopes.get("full").get("headers")).hasSize(10);
    assertThat(envelopes.get("full").get("payload").binaryValue()).isEqualTo(bytes("payload"));
    assertThat(envelopes.get("tombstone").get("payload").isNull()).isTrue();
    assertThat(envelopes.get("empty").get("payload").binaryValue()).isEmpty();
  }

  private void failEverythingWithCopiesTo(Sink sink) {
    rig.start(
        rig.consumer(
                Decoder.bytes(),
                (message, ctx) -> {
                  throw new PermanentException("no\u0007good");
                })
            .copyDeadLettersTo(sink.destination));
  }

  private ProducerRecord<byte[], byte[]> record(String key, String payload) {
    return new ProducerRecord<>(
        rig.channel.address,
        null,
        yesterday.toEpochMilli(),
        bytes(key),
        payload == null ? null : bytes(payload));
  }

  private static Arrival withKey(String key, List<Arrival> copies) {
    return copies.stream().filter(copy -> key.equals(copy.key())).findFirst().orElseThrow();
  }

  private static List<JsonNode> inForm(String form, List<Arrival> copies) throws IOException {
    List<JsonNode> bodies = new ArrayList<>();
    for (Arrival copy : copies) {
      if (copy.header("backstop-form").contains(form)) {
        bodies.add(new ObjectMapper().readTree(copy.payload()));
      }
    }
    return bodies;
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
