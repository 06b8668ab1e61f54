package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Decoder;
import dev.backstop.Header;
import dev.backstop.Message;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Any message and any exception ends as a processed message or a readable dead letter. */
class OddInputTest {
  record Payment(String id, long cents) {}

  @ParameterizedTest
  @EnumSource
  void malformedJsonIsUndecodableAndTheRestFlows(Broker broker) {
    try (Rig rig = new Rig(broker)) {
      List<String> bad =
          List.of(
              "{\"id\":",
              "null",
              " ",
              "{\"id\":\"a\"}",
              "{\"id\":\"a\",\"cents\":1.5}",
              "{\"id\":\"a\",\"cents\":1,\"cents\":2}",
              "{\"id\":\"a\",\"cents\":1} {}",
              "[".repeat(5000));
      rig.channel.send(bad, payload -> "one");
      rig.channel.send(List.of("{\"id\":\"ok\",\"cents\":5,\"new\":true}"), payload -> "one");

      rig.start(
          rig.consumer(
              Decoder.json(Payment.class),
              (message, ctx) -> ctx.writeOnCommit(Rig.BOOK, message.payload().id())));
      rig.awaitIdle();

      assertThat(rig.ledger()).containsExactly("ok");
      assertThat(rig.deadLetters())
          .containsExactlyInAnyOrderElementsOf(
              bad.stream().map(payload -> payload + " undecodable 1").toList());
    }
  }

  @Test
  void tombstonesEmptyAndBinaryPayloadsAndOddHeadersSurviveParking() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      List<Header> headers =
          List.of(
              Header.of("trace", "1"),
              Header.ofBytes("none", null),
              Header.of("trace", "2"),
              Header.ofBytes("\0é", new byte[] {0, -1}),
              Header.of("", ""));
      byte[] key = {0, -2};
      List<ProducerRecord<byte[], byte[]>> records =
          Stream.of(null, new byte[0], new byte[] {0, -1, 7})
              .map(value -> new ProducerRecord<>(rig.channel.address, key.clone(), value))
              .toList();
      records.forEach(
          record -> headers.forEach(header -> record.headers().add(header.name(), header.value())));
      Channel.send(records);
      List<Message<byte[]>> seen = new CopyOnWriteArrayList<>();

      rig.start(
          rig.consumer(
                  Decoder.bytes(),
                  (message, ctx) -> {
                    if (ctx.attempt() == 1) {
                      if (!message.isTombstone()) {
                        Arrays.fill(message.payload(), (byte) 9);
                      }
                      throw new TransientException("park it");
                    }
                    seen.add(message);
                  })
              .idempotencyKey(message -> "size " + message.payload().length));
      rig.awaitIdle();

      assertThat(seen).extracting(Message::isTombstone).containsExactly(true, false, false);
      assertThat(seen)
          .extracting(Message::bytes)
          .containsExactly(new byte[0], new byte[0], new byte[] {0, -1, 7});
      assertThat(seen)
          .allSatisfy(
              message -> {
                assertThat(message.headers()).isEqualTo(headers);
                assertThat(message.header("trace")).contains("2");
                assertThat(message.keyBytes()).contains(key);
              });
    }
  }

  @Test
  void sixteenMebibytesAreHandledAndOneByteMoreIsKeptWholeAsADeadLetter() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      int limit = 16 << 20;
      Channel.send(
          Stream.of(limit, limit + 1, 1)
              .map(size -> new ProducerRecord<>(rig.channel.address, new byte[1], new byte[size]))
              .toList());

      rig.start(
          rig.consumer(
              Decoder.bytes(),
              (message, ctx) -> ctx.writeOnCommit(Rig.BOOK, "size-" + message.payload().length)));

      rig.awaitLedger("size-" + limit, "size-1");
      assertThat(
              rig.query(
                  "select length(payload) || ' ' || reason from backstop.message where state = 'dead'"))
          .singleElement()
          .asString()
          .startsWith(limit + 1 + " ")
          .contains("maxMessageBytes");
    }
  }

  @Test
  void anyExceptionMakesABoundedRedactedDeadLetter() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      RuntimeException cycle = new RuntimeException("first");
      cycle.initCause(new RuntimeException("second", cycle));
      Map<String, RuntimeException> failures =
          Map.of(
              "nul", new PermanentException("a\0b card 4111 \ud83d"),
              "huge", new IllegalStateException("😀".repeat(1_000_000)),
              "cycle", cycle,
              "hostile",
                  new RuntimeException() {
                    @Override
                    public String getMessage() {
                      throw new UnsupportedOperationException();
                    }
                  });
      rig.send(List.copyOf(failures.keySet()));

      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    throw failures.get(message.payload());
                  })
              .redact(text -> text.replace("4111", "****")));
      rig.awaitIdle();

      assertThat(rig.stored("dead")).containsExactlyInAnyOrderElementsOf(failures.keySet());
      assertThat(rig.query("select reason from backstop.message where payload = 'nul'"))
          .containsExactly("a\\u0000b card **** \\ud83d");
      assertThat(rig.query("select concat(reason, stack_trace, history) from backstop.message"))
          .allSatisfy(text -> assertThat(text).hasSizeLessThan(13_000).doesNotContain("4111"));
    }
  }

  @Test
  void idempotencyKeysThatTheDatabaseCouldNotTellApartStayApart() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      List<String> keys = List.of("\ud83d", "\ud83e", "?", "a\0", "a", "x".repeat(100_000));
      List<String> payloads = IntStream.range(0, keys.size()).mapToObj(Integer::toString).toList();
      rig.send(payloads);

      rig.start(
          rig.consumer(Rig.BOOKING)
              .idempotencyKey(message -> keys.get(Integer.parseInt(message.payload()))));

      rig.awaitLedger(payloads);
    }
  }
}
