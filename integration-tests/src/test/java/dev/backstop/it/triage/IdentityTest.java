package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.Risk;
import dev.backstop.triage.TriageException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which messages count as the same. */
@Tag("lengthy")
class IdentityTest extends PaymentsFixture {
  private static final Decoder<String> BROKEN =
      bytes -> {
        throw new IllegalArgumentException("cannot read it");
      };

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

  @Test
  void aConflictIsNotApprovedWhileAnInstanceCouldRunEachCopy() {
    use(Broker.SQS_FIFO);
    incident.fault = Incident.NO_FAULT;
    rig.start(payments());
    rig.send("a-p1:100");
    rig.awaitLedger("a-p1:100");
    incident.fail("a-p1:250");
    rig.execute(
        "insert into backstop.instance (id, consumer_id, name, seen_at) select gen_random_uuid(), id, 'pod-7', now() + interval '1 hour' from backstop.consumer");

    Incident.assertFails(
        TriageException.Problem.REFUSED,
        "pod-7 runs Backstop 0.1.0",
        () -> incident.operator.approve(ALL, Risk.CONFLICT, "a second payment"));

    rig.execute("delete from backstop.instance where name = 'pod-7'");
    assertThat(incident.operator.approve(ALL, Risk.CONFLICT, "a second payment")).isOne();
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

  @Test
  void aDiscardedEditDoesNotMakeTheProducersCorrectionADuplicate() {
    use(Broker.SQS_FIFO);
    incident.fault = Incident.BUG;
    rig.start(payments());
    incident.fail("a-");
    incident.operator.edit(incident.letter("a").id(), "a-p1:1".getBytes(UTF_8), "a guess");
    incident.redrive();
    assertThat(incident.runs).containsExactly("a-p1:1");
    incident.operator.discard(ALL, "the producer will send it again");

    incident.fault = Incident.NO_FAULT;
    rig.send("a-p1:1");
    rig.awaitAcknowledged();

    assertThat(rig.deadLetters()).containsExactly("a-p1:1 conflict 1");
    incident.operator.approve(ALL, Risk.CONFLICT, "the producer's correction");
    incident.redrive();
    assertThat(rig.ledger()).containsExactly("a-p1:1");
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

  private ConsumerBuilder<String> undecodable() {
    return rig.consumer(BROKEN, Rig.BOOKING).idempotencyKey(PaymentsFixture::paymentId);
  }

  /** Lets days pass for the inbox and the journal. */
  private void age(int days) {
    rig.execute(
        """
        update backstop.inbox -- in a zone, or Citus takes the sum for one that depends on the session
        set retained_from = (retained_from at time zone 'UTC' - interval '%1$d hours') at time zone 'UTC';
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
