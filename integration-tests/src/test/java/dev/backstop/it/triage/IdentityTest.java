package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.sqs.SnsDecoder;
import dev.backstop.triage.Risk;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Which messages count as the same. Payloads such as {@code a-p1:10} have the ordering key {@code
 * a}, the idempotency key {@code p1} and an amount.
 */
class IdentityTest {
  private static final RetryPolicy NO_EARLY_RETRY =
      RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(1));
  private static final Decoder<String> BROKEN =
      bytes -> {
        throw new IllegalArgumentException("cannot read it");
      };

  private final Dependency bank = Dependency.builder("bank").build();
  private final Queue<String> charges = new ConcurrentLinkedQueue<>();
  private Incident incident;
  private Rig rig;

  @AfterEach
  void close() {
    incident.close();
  }

  @ParameterizedTest
  @CsvSource({"KAFKA, true", "SQS_FIFO, false", "SQS_STANDARD, true"})
  void theFirstPayloadToMakeACallKeepsItsKeyWhileItWaits(Broker broker, boolean atMostOnce) {
    use(broker);
    incident.fault =
        (message, ctx) -> {
          if (!message.payload().endsWith("free")) {
            charge(message, ctx, atMostOnce);
          }
          if (message.payload().endsWith(":10") && ctx.attempt() == 1) {
            throw new TransientException("later");
          }
        };
    rig.start(payments().retry(NO_EARLY_RETRY));
    rig.send("a-p1:10");
    Rig.await(() -> assertThat(rig.stored("parked")).hasSize(1));

    rig.send("b-p1:9999", "c-p1:free");
    rig.awaitAcknowledged();
    assertThat(rig.deadLetters())
        .containsExactlyInAnyOrder("b-p1:9999 conflict 1", "c-p1:free conflict 1");
    makeDue();

    rig.awaitLedger("a-p1:10");
    assertThat(charges).containsOnly("a-p1:10");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ofTwoPayloadsThatRunAtOnceOnlyOneMakesItsCall(boolean atMostOnce) {
    use(Broker.SQS_FIFO);
    CountDownLatch bothRunning = new CountDownLatch(2);
    incident.fault =
        (message, ctx) -> {
          bothRunning.countDown();
          Rig.await(bothRunning);
          charge(message, ctx, atMostOnce);
          Rig.await(() -> assertThat(charges.size() + rig.deadLetters().size()).isEqualTo(2));
        };
    rig.start(payments().handlerTimeout(Rig.PATIENCE));
    rig.send("a-p1:10", "b-p1:9999");
    incident.awaitDeadLetters(1);
    rig.awaitIdle();

    assertThat(charges).hasSize(1).containsExactlyElementsOf(rig.ledger());
  }

  @Test
  void aPayloadThatDiesWhileAnotherHoldsItsKeyDoesNotInheritThatOnesStep() {
    use(Broker.SQS_FIFO);
    CountDownLatch admitted = new CountDownLatch(1);
    incident.fault =
        (message, ctx) -> {
          if (message.payload().endsWith(":10")) {
            Rig.await(admitted);
            charge(message, ctx, true);
            throw new TransientException("later");
          }
          admitted.countDown();
          Rig.await(() -> assertThat(charges).isNotEmpty());
          throw new PermanentException("a bug");
        };
    rig.start(payments().retry(NO_EARLY_RETRY).handlerTimeout(Rig.PATIENCE));
    rig.send("a-p1:10", "b-p1:9999");
    incident.awaitDeadLetters(1);

    assertThat(rig.deadLetters()).containsExactly("b-p1:9999 conflict 1");
  }

  @ParameterizedTest
  @EnumSource
  void copiesOfAnAcceptedConflictAreAppliedOnce(Broker broker) {
    use(broker);
    incident.fault = (message, ctx) -> charge(message, ctx, true);
    rig.start(payments());
    rig.send("a-p1:100");
    rig.awaitLedger("a-p1:100");
    incident.fail("a-p1:250", "a-p1:250");

    incident.operator.approve(ALL, Risk.CONFLICT, "a second payment");
    incident.redrive();
    rig.send("a-p1:250");
    rig.awaitIdle();

    assertThat(rig.ledger()).containsExactly("a-p1:100", "a-p1:250");
    assertThat(charges).containsExactly("a-p1:100", "a-p1:250");
    assertThat(rig.deadLetters()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"applied", "in doubt", "discarded"})
  void aCopyOfAnAcceptedConflictIsADuplicateAfterItsRivalsRetention(String end) {
    use(Broker.SQS_FIFO);
    incident.fault =
        (message, ctx) ->
            ctx.runAtMostOnce(
                bank,
                "charge",
                key -> {
                  charges.add(message.payload());
                  if (message.payload().endsWith(":250") && !end.equals("applied")) {
                    throw new SocketTimeoutException("no answer");
                  }
                });
    try (var unused = rig.start(payments())) {
      rig.send("a-p1:100");
      rig.awaitLedger("a-p1:100");
      age(13);
      incident.fail("a-p1:250");
      incident.operator.approve(ALL, Risk.CONFLICT, "a second payment");
      incident.redrive();
    }
    if (end.equals("discarded")) {
      incident.operator.discard(ALL, "settled by hand");
    }
    age(2);
    prune();

    rig.start(payments());
    rig.send("a-p1:250");
    rig.awaitAcknowledged();

    assertThat(charges).containsExactly("a-p1:100", "a-p1:250");
    assertThat(rig.ledger()).doesNotHaveDuplicates();
  }

  @Test
  void aConflictThatIsApprovedAfterItsRivalsRetentionHasKeysOfItsOwn() {
    use(Broker.SQS_FIFO);
    Queue<Object> keys = new ConcurrentLinkedQueue<>();
    incident.fault = (message, ctx) -> ctx.run(bank, "charge", keys::add);
    try (var unused = rig.start(payments())) {
      rig.send("a-p1:100");
      incident.fail("a-p1:250");
    }
    age(15);
    prune();

    rig.start(payments());
    incident.operator.approve(ALL, Risk.CONFLICT, "a second payment");
    incident.redrive();

    assertThat(keys).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void aKeyIsForgottenNoEarlierThanItsSteps() {
    use(Broker.SQS_FIFO);
    incident.fault = (message, ctx) -> charge(message, ctx, true);
    try (var unused = rig.start(payments())) {
      rig.send("a-p1:100");
      rig.awaitIdle();
    }
    // The step's deadline is still within the retention.
    age(14);
    prune();
    try (var unused = rig.start(payments())) {
      rig.send("a-p1:250");
      rig.awaitAcknowledged();
    }
    assertThat(rig.ledger()).containsExactly("a-p1:100");
    incident.operator.discard(ALL, "too early");

    age(15);
    prune();
    rig.start(payments());
    rig.send("a-p1:300");

    rig.awaitLedger("a-p1:100", "a-p1:300");
    assertThat(charges).containsExactly("a-p1:100", "a-p1:300");
  }

  @Test
  void anInstanceWithoutAKeyThatHasLongBeenSilentCannotApplyARecordAgain() {
    use(Broker.KAFKA);
    rig.start(payments()).close();
    rig.execute(
        """
        insert into backstop.instance (id, consumer_id, name, seen_at, identifies_by_origin)
        values (gen_random_uuid(), 1, 'frozen', now() - interval '10 minutes', true)""");
    rig.start(payments());
    rig.send("a-p1:10", "a-p2:20");
    rig.awaitIdle();

    rig.start(rig.consumer(Decoder.text(), Rig.BOOKING).source(rig.channel.sourceOfAnotherGroup()));

    Rig.await(() -> assertThat(rig.counted("done") + rig.counted("duplicate")).isEqualTo(4));
    assertThat(rig.ledger()).containsExactly("a-p1:10", "a-p2:20");
  }

  @Test
  void afterAnEditIsAppliedBothItAndTheOriginalAreDuplicates() {
    use(Broker.SQS_FIFO);
    incident.fault = Incident.only(payload -> payload.endsWith(":-1"), Incident.BUG);
    rig.start(payments());
    incident.fail("a-p1:-1");
    incident.operator.edit(incident.letter("a").id(), "a-p1:1".getBytes(UTF_8), "a typo");
    incident.redrive();

    rig.send("a-p1:1", "a-p1:-1");
    rig.awaitIdle();

    assertThat(rig.deadLetters()).isEmpty();
    assertThat(rig.ledger()).containsExactly("a-p1:1");
  }

  @ParameterizedTest
  @CsvSource({"none, amount", "amount, none", "amount, length"})
  void anEqualPayloadIsADuplicateWhateverTheConflictDigestWas(String before, String after) {
    use(Broker.KAFKA);
    rig.send("a-p1:10");
    try (var unused = rig.start(digesting(before))) {
      rig.awaitIdle();
    }
    rig.send("a-p1:10");
    rig.start(digesting(after));
    rig.awaitIdle();

    assertThat(rig.deadLetters()).isEmpty();
    assertThat(rig.ledger()).containsExactly("a-p1:10");
  }

  @ParameterizedTest
  @CsvSource({"20, safe", "37, unsafe"})
  void anUndecodedCopyIsADuplicateOrStaleOnceItsOriginalIsPastTheRetention(
      int daysSinceOriginal, String verdict) {
    use(Broker.SQS_FIFO);
    rig.send("a-p1:10", "b-p2:10");
    try (var unused = rig.start(payments())) {
      rig.awaitIdle();
    }
    try (var unused = rig.start(undecodable())) {
      incident.fail("a-p1:10");
    }
    // The copy came 10 days after the original, and the retention is 14.
    rig.execute(
        "update backstop.inbox set retained_from = now() - ? * interval '1 day' where outcome = 'done'",
        daysSinceOriginal);
    rig.execute(
        "update backstop.message set stored_at = now() - ? * interval '1 day'",
        daysSinceOriginal - 10);
    prune();
    incident.fix();
    rig.start(payments().retention(Duration.ofDays(100)));

    assertThat(incident.letter("a").verdict().label()).isEqualTo(verdict);
    if (verdict.equals("safe")) {
      incident.redrive();
    }
    assertThat(rig.ledger()).containsExactlyInAnyOrder("a-p1:10", "b-p2:10");
  }

  @ParameterizedTest
  @CsvSource({"KAFKA, step", "SQS_FIFO, call", "KAFKA, doubt", "SQS_FIFO, retry"})
  void aLaterMessageOvertakesByItsCallsEvenIfItNeverCommits(Broker broker, String how) {
    use(broker);
    incident.fault =
        (message, ctx) -> {
          if (message.payload().contains(":block")) {
            if (how.equals("doubt")) {
              ctx.runAtMostOnce(
                  bank,
                  "charge",
                  key -> {
                    throw new SocketTimeoutException("no answer");
                  });
            }
            charge(message, ctx, !how.equals("call"));
            if (how.equals("retry")) {
              throw new TransientException("later");
            }
          }
          throw new PermanentException("a bug");
        };
    rig.start(payments().retry(NO_EARLY_RETRY));
    incident.fail("a-p1:unblock", "b-p2:unblock", "b-p3:unblock");
    rig.send("a-p4:block");
    Rig.await(
        () ->
            assertThat(rig.query("select 1 from backstop.message where attempts = 1")).hasSize(4));

    assertThat(incident.letter("a").risks()).containsExactly(Risk.OVERTAKEN);
    assertThat(incident.letter("b").risks()).isEmpty();
  }

  @Test
  void messagesThatAllFailAfterTheSameStepDoNotOvertakeEachOther() {
    use(Broker.SQS_FIFO);
    incident.fault =
        (message, ctx) -> {
          charge(message, ctx, true);
          throw new PermanentException("a bug");
        };
    rig.start(payments());
    incident.fail("a-p1:1", "a-p2:2", "a-p3:3");
    incident.fix();
    incident.redrive();

    rig.awaitLedger("a-p1:1", "a-p2:2", "a-p3:3");
  }

  @Test
  void aDiscardedMessageStaysDiscardedOnceItCanBeDecoded() {
    use(Broker.KAFKA);
    try (var unused = rig.start(undecodable())) {
      incident.fail("a-p1:10");
    }
    incident.operator.discard(ALL, "never");
    rig.send("a-p2:20");

    rig.start(payments().source(rig.channel.sourceOfAnotherGroup()));

    Rig.await(() -> assertThat(rig.ledger()).contains("a-p2:20"));
    assertThat(rig.ledger()).containsExactly("a-p2:20");
  }

  @Test
  void aMessageThatWasAppliedWithoutAKeyIsADuplicateOnceThereIsOne() {
    use(Broker.KAFKA);
    rig.send("a-p1:10");
    try (var unused = rig.start(rig.consumer(Decoder.text(), Rig.BOOKING))) {
      rig.awaitIdle();
    }
    rig.send("a-p2:20");

    rig.start(payments().source(rig.channel.sourceOfAnotherGroup()));

    Rig.await(() -> assertThat(rig.ledger()).contains("a-p2:20"));
    assertThat(rig.ledger()).containsExactly("a-p1:10", "a-p2:20");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void instancesWithAndWithoutAKeyApplyOneRecordOnce(boolean ownTransaction) {
    use(Broker.KAFKA);
    CountDownLatch bothRunning = new CountDownLatch(2);
    MessageHandler<String> handler =
        (message, ctx) -> {
          bothRunning.countDown();
          Rig.await(bothRunning);
          Rig.BOOKING.handle(message, ctx);
          if (ownTransaction) {
            ctx.connection();
          }
        };
    rig.start(rig.consumer(Decoder.text(), handler));
    rig.start(rig.consumer(handler).source(rig.channel.sourceOfAnotherGroup()));
    rig.send("a-p1:10");

    Rig.await(() -> assertThat(rig.counted("done") + rig.counted("duplicate")).isEqualTo(2));
    assertThat(rig.ledger()).containsExactly("a-p1:10");
  }

  @Test
  void aStepIsNotRepeatedWhenItsMessageIsDeliveredAgainUnderAnotherKeyFunction() throws Exception {
    use(Broker.KAFKA);
    CountDownLatch charged = new CountDownLatch(1);
    incident.fault =
        (message, ctx) -> {
          charge(message, ctx, true);
          charged.countDown();
          new CountDownLatch(1).await();
        };
    rig.send("a-p1:10");
    try (var unused = rig.start(payments().drainTimeout(Duration.ofMillis(1)))) {
      Rig.await(charged);
    }
    incident.fault = (message, ctx) -> charge(message, ctx, true);

    rig.start(incident.consumer().idempotencyKey(message -> "v2/" + message.payload()));

    rig.awaitLedger("a-p1:10");
    assertThat(charges).containsExactly("a-p1:10");
  }

  @Test
  void aDeadLetterKeepsItsIdentityAndItsCallsKeysUnderAnotherKeyFunction() {
    use(Broker.SQS_FIFO);
    Queue<Object> keys = new ConcurrentLinkedQueue<>();
    incident.fault =
        (message, ctx) -> {
          ctx.run(bank, "reserve", keys::add);
          charge(message, ctx, true);
          if (keys.size() == 1) {
            throw new PermanentException("a bug");
          }
        };
    try (var unused = rig.start(payments())) {
      incident.fail("a-p1:10");
    }
    rig.start(incident.consumer().idempotencyKey(message -> "v2/" + message.payload()));
    incident.operator.markFixed(ALL, "deployed");
    incident.redrive();

    assertThat(rig.ledger()).containsExactly("a-p1:10");
    assertThat(charges).containsExactly("a-p1:10");
    assertThat(keys).hasSize(2).containsOnly(keys.peek());
  }

  @Test
  void aCallKeepsItsKeyWhenAKeyFunctionIsAddedDuringAPause() {
    use(Broker.SQS_FIFO);
    Queue<Object> keys = new ConcurrentLinkedQueue<>();
    incident.fault =
        (message, ctx) -> {
          ctx.run(bank, "charge", keys::add);
          if (keys.size() == 1) {
            incident.operator.pause(incident.triage.status().get(0).consumer(), "a deploy");
            throw new TransientException("later");
          }
        };
    try (var unused = rig.start(incident.consumer().retry(NO_EARLY_RETRY))) {
      rig.send("a-p1:10");
      rig.awaitAcknowledged();
    }
    rig.start(payments());
    makeDue();
    incident.operator.resume(incident.triage.status().get(0).consumer(), "deployed");

    rig.awaitLedger("a-p1:10");
    assertThat(keys).hasSize(2).containsOnly(keys.peek());
  }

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
    rig.start(withKey ? consumer.idempotencyKey(IdentityTest::paymentId) : consumer);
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
        rig.start(rig.consumer(opaque, Rig.BOOKING).idempotencyKey(IdentityTest::paymentId))) {
      rig.awaitIdle();
    }
    rig.send(envelope);
    rig.start(
        rig.consumer(SnsDecoder.unwrap(Decoder.text()), Rig.BOOKING)
            .idempotencyKey(IdentityTest::paymentId));
    rig.awaitIdle();

    assertThat(rig.ledger()).containsExactly("a-p1:10");
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void aReservationGoesOnceTheInboxHasItsPayload() {
    use(Broker.SQS_STANDARD);
    incident.fault =
        (message, ctx) -> {
          charge(message, ctx, false);
          if (message.payload().startsWith("b")) {
            throw new TransientException("later");
          }
        };
    try (var unused = rig.start(payments().retry(NO_EARLY_RETRY))) {
      rig.send("a-p1:10", "b-p2:10");
      rig.awaitAcknowledged();
    }
    rig.execute("update backstop.reservation set check_at = now()");

    prune();

    assertThat(
            rig.query(
                "select encode(payload, 'escape') from backstop.reservation left join backstop.message using (origin_hash)"))
        .containsExactly("b-p2:10");
  }

  private void use(Broker broker) {
    incident = new Incident(broker);
    incident.fault = Incident.NO_FAULT;
    rig = incident.rig;
  }

  private ConsumerBuilder<String> payments() {
    return incident.consumer().idempotencyKey(IdentityTest::paymentId);
  }

  private ConsumerBuilder<String> undecodable() {
    return rig.consumer(BROKEN, Rig.BOOKING).idempotencyKey(IdentityTest::paymentId);
  }

  private ConsumerBuilder<String> digesting(String what) {
    return switch (what) {
      case "amount" -> payments().conflictDigest(message -> message.payload().split(":", -1)[1]);
      case "length" -> payments().conflictDigest(message -> "" + message.payload().length());
      default -> payments();
    };
  }

  private static String paymentId(Message<String> message) {
    return message.payload().split("[-:]", -1)[1];
  }

  private void charge(Message<String> message, HandlerContext ctx, boolean atMostOnce) {
    if (atMostOnce) {
      ctx.runAtMostOnce(bank, "charge", key -> charges.add(message.payload()));
    } else {
      ctx.run(bank, "charge", key -> charges.add(message.payload()));
    }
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

  private void makeDue() {
    rig.execute(
        "update backstop.message set due_at = now(); update backstop.key set due_at = now() where due_at is not null");
  }

  /** Lets days pass for the inbox and the journal. */
  private void age(int days) {
    rig.execute(
        """
        update backstop.inbox set retained_from = retained_from - interval '%1$d hours';
        update backstop.step
        set retained_from = retained_from - interval '%1$d hours', started_at = started_at - interval '%1$d hours',
            deadline = deadline - interval '%1$d hours';
        delete from backstop.reservation"""
            .formatted(24 * days));
  }

  /** A row far past any retention shows when the consumer has pruned. */
  private void prune() {
    rig.execute(
        "insert into backstop.inbox (hash, digest, retained_from, consumer_id, outcome) values (gen_random_uuid(), 42, now() - interval '1 year', 1, 'done')");
    try (var unused = rig.start(payments())) {
      Rig.await(
          () -> assertThat(rig.query("select 1 from backstop.inbox where digest = 42")).isEmpty());
    }
  }
}
