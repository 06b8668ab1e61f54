package dev.backstop.it.triage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.HandlerContext;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.sqs.SnsDecoder;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Copies of records that have no payload, or whose payload comes in an envelope. */
class TombstoneAndEnvelopeTest extends PaymentsFixture {
  @Test
  void aResentTombstoneIsADuplicateIfItsKeyNeedsNoPayload() {
    use(Broker.KAFKA);
    rig.start(
        rig.consumer(
                Decoder.text(),
                (message, ctx) ->
                    ctx.writeOnCommit(
                        Rig.BOOK, message.isTombstone() ? "a-tombstone" : message.payload()))
            .idempotencyKey(message -> message.header("position").orElseThrow()));
    for (int sends = 0; sends < 2; sends++) {
      Channel.send(List.of(change("a-delete", "7"), change(null, "7"), change("a-create", "8")));
    }
    rig.awaitIdle();

    assertThat(rig.ledger()).containsExactly("a-delete", "a-tombstone", "a-create");
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void debeziumsResentChangesLeaveTheRowThatItLastCreated() {
    use(Broker.KAFKA);
    ConsumerBuilder<JsonNode> builder =
        rig.consumer(Decoder.json(JsonNode.class), (message, ctx) -> {});
    builder
        .idempotencyKey(
            message ->
                String.join(
                    "/",
                    message.origin().source(),
                    message.key().orElseThrow(),
                    message.payload().required("op").asText(),
                    message.payload().requiredAt("/source/lsn").asText()))
        .conflictDigest(message -> "") // a resent event has a new ts_ms
        .handler(
            (message, ctx) -> {
              if (!message.isTombstone()) {
                apply(message.payload(), ctx);
              }
            });
    rig.start(builder);
    String event = "{\"op\":\"%s\",\"source\":{\"lsn\":%d},\"ts_ms\":%d}";
    for (int sends = 0; sends < 2; sends++) {
      Channel.send(
          List.of(
              change(event.formatted("d", 7, sends), ""),
              change(null, ""),
              change(event.formatted("c", 8, sends), "")));
    }
    rig.awaitIdle();

    assertThat(rig.ledger()).containsExactly("a-row");
    assertThat(rig.counted("duplicate")).isEqualTo(2);
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void tombstonesWhoseKeyIsMadeFromTheirEmptyBytesAreNotTakenForEachOther() {
    use(Broker.KAFKA);
    rig.start(
        rig.consumer(Decoder.text(), (message, ctx) -> ctx.writeOnCommit(Rig.BOOK, "a-ran"))
            .idempotencyKey(message -> "sum " + Arrays.hashCode(message.bytes())));
    Channel.send(List.of(change(null, "1"), change("a-create", "2"), change(null, "3")));
    rig.awaitIdle();

    assertThat(rig.ledger()).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource({"true, second-publish", "false, first-publish"})
  void copiesThatCameThroughSnsAreDuplicates(boolean withKey, String secondId) {
    use(Broker.SQS_STANDARD);
    ConsumerBuilder<String> consumer = rig.consumer(SnsDecoder.unwrap(Decoder.text()), Rig.BOOKING);
    rig.start(withKey ? consumer.idempotencyKey(PaymentsFixture::paymentId) : consumer);
    String envelope =
        """
        {"Type":"Notification","MessageId":"%s","Timestamp":"%s","Message":"%s"}""";
    rig.send(envelope.formatted("first-publish", "10:00", "a-p1:10"));
    rig.awaitIdle();
    rig.send(
        envelope.formatted(secondId, "10:01", "a-p1:10"),
        envelope.formatted("third-publish", "10:02", "a-p2:10"));
    rig.awaitIdle();

    assertThat(rig.ledger()).containsExactly("a-p1:10", "a-p2:10");
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void anEnvelopeThatWasComparedByAllItsBytesIsStillADuplicate() {
    use(Broker.SQS_STANDARD);
    String envelope =
"""
{"Type":"Notification","MessageId":"first-publish","Message":"a-p1:10"}""";
    // Hiding the envelope from the runtime stores the row that Backstop 0.1.0 did.
    Decoder<String> opaque = bytes -> SnsDecoder.unwrap(Decoder.text()).decode(bytes);
    rig.send(envelope);
    try (var unused =
        rig.start(rig.consumer(opaque, Rig.BOOKING).idempotencyKey(PaymentsFixture::paymentId))) {
      rig.awaitIdle();
    }
    rig.send(envelope);
    rig.start(
        rig.consumer(SnsDecoder.unwrap(Decoder.text()), Rig.BOOKING)
            .idempotencyKey(PaymentsFixture::paymentId));
    rig.awaitIdle();

    assertThat(rig.ledger()).containsExactly("a-p1:10");
    assertThat(rig.deadLetters()).isEmpty();
  }

  private ProducerRecord<byte[], byte[]> change(String payload, String position) {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(
            rig.channel.address,
            new byte[] {'a'},
            payload == null ? null : payload.getBytes(UTF_8));
    record.headers().add("position", position.getBytes(UTF_8));
    return record;
  }

  private static void apply(JsonNode event, HandlerContext ctx) {
    if (event.required("op").asText().equals("d")) {
      ctx.writeOnCommit("delete from ledger");
    } else {
      ctx.writeOnCommit(Rig.BOOK, "a-row");
    }
  }
}
