package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.MessageHandler;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.ManualSource;
import dev.backstop.it.support.Rig;
import dev.backstop.sqs.SnsDecoder;
import dev.backstop.triage.Risk;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What stays the same message when a deploy adds, changes or removes a key function. */
@Tag("lengthy")
class KeyFunctionChangeTest extends PaymentsFixture {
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
  void copiesOfAnAcceptedConflictAreAppliedOnceByAVersionWithoutAKey() {
    use(Broker.SQS_FIFO);
    incident.fault = (message, ctx) -> charge(message, ctx, true);
    try (var unused = rig.start(payments())) {
      rig.send("a-p1:100");
      incident.fail("a-p1:250", "a-p1:250", "a-p1:250");
    }
    incident.operator.approve(ALL, Risk.CONFLICT, "a second payment");
    MessageHandler<String> charging =
        (message, ctx) -> {
          charge(message, ctx, true);
          Rig.BOOKING.handle(message, ctx);
        };
    try (var unused = rig.start(rig.consumer(Decoder.text(), charging))) {
      incident.redrive();
    }
    rig.start(payments());
    rig.send("a-p1:250");
    rig.awaitAcknowledged();

    assertThat(rig.ledger()).containsExactly("a-p1:100", "a-p1:250");
    assertThat(charges).containsExactly("a-p1:100", "a-p1:250");
    assertThat(rig.deadLetters()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"'', v2/", "v2/, ''"})
  void copiesOfAnAcceptedConflictAreAppliedOnceUnderTwoKeyFunctions(String first, String second) {
    use(Broker.SQS_FIFO);
    incident.fault = (message, ctx) -> charge(message, ctx, true);
    try (var unused = rig.start(payments())) {
      rig.send("a-p1:100");
      incident.fail("a-p1:250", "a-p1:250");
    }
    for (String prefix : List.of(first, second)) {
      try (var unused = rig.start(payments().idempotencyKey(each -> prefix + paymentId(each)))) {
        long copy = incident.letter("a").id();
        incident.operator.approve(ALL.id(copy), Risk.CONFLICT, "a second payment");
        incident.redrive();
      }
    }

    assertThat(rig.ledger()).containsExactly("a-p1:100", "a-p1:250");
    assertThat(charges).containsExactly("a-p1:100", "a-p1:250");
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void anEnvelopeIsAppliedOnceWhileAKeyFunctionIsBeingAdded() {
    use(Broker.KAFKA);
    Decoder<String> sns = SnsDecoder.unwrap(Decoder.text());
    rig.start(rig.consumer(sns, Rig.BOOKING).source(new ManualSource()));
    rig.start(rig.consumer(sns, Rig.BOOKING).idempotencyKey(PaymentsFixture::paymentId));
    rig.send("{\"Type\":\"Notification\",\"MessageId\":\"m1\",\"Message\":\"a-p1:10\"}");
    rig.awaitIdle();

    rig.start(rig.consumer(sns, Rig.BOOKING).source(rig.channel.sourceOfAnotherGroup()));

    Rig.await(() -> assertThat(rig.counted("done") + rig.counted("duplicate")).isEqualTo(2));
    assertThat(rig.ledger()).containsExactly("a-p1:10");
  }

  private ConsumerBuilder<String> digesting(String what) {
    return switch (what) {
      case "amount" -> payments().conflictDigest(message -> message.payload().split(":", -1)[1]);
      case "length" -> payments().conflictDigest(message -> "" + message.payload().length());
      default -> payments();
    };
  }
}
