package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Decoder;
import dev.backstop.MessageHandler;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Citus;
import dev.backstop.it.support.Rig;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Trap;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** G2: a handler's writes commit once for each idempotency key. */
class OnceTest {
  @ParameterizedTest
  @EnumSource
  void twinsThatRunAtOnceOnTwoInstancesCommitOnce(Broker broker) {
    try (Rig rig = new Rig(broker)) {
      Channel other = new Channel(broker);
      List<String> payloads = List.of("queued-1", "own-1", "unique-1");
      rig.execute("create table account (id text primary key)");
      CountDownLatch allRunning = new CountDownLatch(2 * payloads.size());
      MessageHandler<String> handler =
          (message, ctx) -> {
            allRunning.countDown();
            Rig.await(allRunning);
            Rig.BOOKING.handle(message, ctx);
            if (message.payload().startsWith("unique")) {
              // The loser trips this index before it reaches the inbox.
              ctx.writeOnCommit("insert into account values (?)", message.payload());
            }
            if (!message.payload().startsWith("queued")) {
              ctx.connection();
            }
          };
      rig.send(payloads);
      other.send(payloads, Rig::keyOf);

      rig.start(handler);
      rig.start(rig.consumer(handler).source(other.source()));

      // Kafka may deliver some a second time when the second instance joins the group.
      Rig.await(() -> assertThat(rig.counted("duplicate")).isGreaterThanOrEqualTo(3));
      Rig.await(() -> assertThat(rig.counted("done")).isEqualTo(3));
      assertThat(rig.ledger()).containsExactlyInAnyOrderElementsOf(payloads);
      assertThat(rig.deadLetters()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommitWhoseReplyIsLostIsNotAppliedAgain(boolean ownTransaction) {
    try (Rig rig = new Rig(Broker.SQS_FIFO)) {
      FaultProxy proxy = rig.proxy();
      AtomicInteger runs = new AtomicInteger();
      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    runs.incrementAndGet();
                    Rig.BOOKING.handle(message, ctx);
                    if (ownTransaction) {
                      ctx.connection();
                    }
                  })
              .store(rig.storeBehind(proxy)));
      boolean behindClaim = ownTransaction && !Citus.holds(rig.url);
      Trap commit = proxy.cutAfter("insert into ledger", behindClaim ? "commit\0" : "COMMIT");

      rig.send("a-1");
      rig.awaitIdle();

      assertThat(commit.isSprung()).isTrue();
      assertThat(rig.ledger()).containsExactly("a-1");
      assertThat(runs).hasValue(1);
      assertThat(rig.counted("retry")).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource
  void anotherPayloadUnderOneKeyIsAConflictAndAMissingKeyIsUndecodable(Broker broker) {
    try (Rig rig = new Rig(broker)) {
      rig.start(
          rig.consumer(Rig.BOOKING)
              .idempotencyKey(
                  message ->
                      message.payload().contains(":")
                          ? message.payload().split(":", -1)[1]
                          : null));
      rig.send("a-:7:10 euros");
      rig.awaitLedger("a-:7:10 euros");

      rig.send("a-:7:10 euros", "a-:7:99 euros", "b-none", "c-: :blank");
      rig.awaitIdle();

      assertThat(rig.ledger()).hasSize(1);
      assertThat(rig.deadLetters())
          .containsExactlyInAnyOrder(
              "a-:7:99 euros conflict 1", "b-none undecodable 1", "c-: :blank undecodable 1");
    }
  }

  @Test
  void aConflictDigestDecidesWhatCountsAsTheSamePayload() {
    try (Rig rig = new Rig(Broker.SQS_FIFO)) {
      rig.send("a-10 at noon", "a-10 at night", "a-99 at noon");

      rig.start(
          rig.consumer(Rig.BOOKING)
              .idempotencyKey(message -> "same")
              .conflictDigest(message -> message.payload().substring(0, 4)));
      rig.awaitIdle();

      assertThat(rig.ledger()).containsExactly("a-10 at noon");
      assertThat(rig.deadLetters()).containsExactly("a-99 at noon conflict 1");
    }
  }

  @Test
  void withoutAKeyARedeliveryIsADuplicateAndASecondSendIsNot() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      rig.send("a-1", "a-1");
      rig.start(rig.consumer(Decoder.text(), Rig.BOOKING));
      rig.awaitIdle();

      rig.start(
          rig.consumer(Decoder.text(), Rig.BOOKING).source(rig.channel.sourceOfAnotherGroup()));

      Rig.await(() -> assertThat(rig.counted("duplicate")).isEqualTo(2));
      assertThat(rig.ledger()).containsExactly("a-1", "a-1");
    }
  }

  @Test
  void pruningSparesTheTwinOfAMessageThatWaitsUndecoded() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      rig.send("a-1");
      try (var unused = rig.start(Rig.BOOKING)) {
        rig.awaitIdle();
      }
      rig.send("a-1");
      Decoder<String> down =
          bytes -> {
            throw new TransientException("the registry is down", Duration.ofHours(1));
          };
      try (var unused = rig.start(rig.consumer(down, Rig.BOOKING))) {
        rig.awaitAcknowledged();
      }
      rig.execute("update backstop.inbox set retained_from = now() - interval '20 days'");
      rig.execute("update backstop.message set stored_at = now() - interval '19 days'");
      rig.execute(
          "insert into backstop.inbox values (gen_random_uuid(), 0, now() - interval '40 days', 1, 'discarded')");

      rig.start(Rig.BOOKING);

      Rig.await(
          () ->
              assertThat(rig.query("select outcome from backstop.inbox")).containsExactly("done"));
    }
  }

  @Test
  void pruningForgetsOldRowsInBatchesButSparesThoseOfDeadLetters() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      rig.send("a-1", "b-bad");
      MessageHandler<String> handler =
          (message, ctx) -> {
            if (message.payload().endsWith("bad")) {
              throw new PermanentException("bad");
            }
          };
      try (var unused = rig.start(handler)) {
        rig.awaitIdle();
      }
      rig.execute(
          "insert into backstop.inbox select gen_random_uuid(), 0, now(), 1, 'done' from generate_series(1, 5000)");
      rig.execute("update backstop.inbox set retained_from = now() - interval '15 days'");
      rig.execute(
          "insert into backstop.inbox values (gen_random_uuid(), 42, now() - interval '13 days', 1, 'discarded')");

      rig.start(handler);

      Rig.await(
          () ->
              assertThat(rig.query("select outcome from backstop.inbox"))
                  .containsExactlyInAnyOrder("dead", "discarded"));
    }
  }
}
