package dev.backstop.it.guarantees;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.Ordering;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Trap;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** G3 and G4. */
class OrderTest {
  @ParameterizedTest
  @EnumSource
  void eachKeyCommitsOnceAndInOrderThroughRetriesAndDuplicates(Broker broker) {
    try (Rig rig = new Rig(broker)) {
      List<String> payloads = Rig.payloads(20, 15);
      rig.send(payloads);
      rig.send(payloads.subList(0, 50));
      rig.start(
          rig.consumer(
              (message, ctx) -> {
                int dice = Math.floorMod(message.payload().hashCode() * 31, 7);
                ctx.writeOnCommit(Rig.BOOK, message.payload());
                if (dice % 2 == 0) {
                  ctx.connection();
                }
                if (dice < 2 && ctx.attempt() <= dice + 1) {
                  throw new TransientException("not yet");
                }
              }));

      rig.awaitIdle();

      rig.awaitLedger(payloads);
      assertThat(rig.counted("retry")).isPositive();
      Rig.await(() -> assertThat(rig.query("select hash from backstop.key")).isEmpty());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void aDeadLetterReleasesItsKeyAndIsOvertaken(Broker broker) {
    try (Rig rig = new Rig(broker)) {
      rig.send("a-1", "a-bad", "a-3", "b-bad");
      rig.start(OrderTest::refuseBad);

      rig.awaitIdle();

      rig.awaitLedger("a-1", "a-3");
      assertThat(
              rig.query(
                  "select convert_from(payload, 'utf8') || ' ' || verdict || ' ' || open_risks::text from backstop.judged_message"))
          .containsExactlyInAnyOrder("a-bad unsafe {overtaken}", "b-bad needs-fix {}");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void aBlockingKeyWaitsBehindItsDeadLetterUntilTheOrderingChanges(Broker broker) {
    try (Rig rig = new Rig(broker)) {
      rig.send("a-1", "a-bad", "a-3", "b-1");
      BackstopConsumer blocking =
          rig.start(rig.consumer(OrderTest::refuseBad).ordering(Ordering.KEY_BLOCKING));
      rig.awaitAcknowledged();
      rig.send("a-4", "b-2");
      rig.awaitAcknowledged();
      blocking.close();

      assertThat(rig.ledger()).containsExactlyInAnyOrder("a-1", "b-1", "b-2");
      assertThat(rig.stored("parked")).containsExactly("a-3", "a-4");
      assertThat(rig.query("select due_at from backstop.key")).containsOnlyNulls();

      rig.start(OrderTest::refuseBad);
      rig.awaitLedger("a-1", "a-3", "a-4", "b-1", "b-2");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWaitingMessageHoldsOnlyItsKeyAndNoThread(Broker broker) {
    try (Rig rig = new Rig(broker)) {
      rig.send("a-1", "a-2");
      rig.send(Rig.payloads(3, 5));
      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    if (message.payload().equals("a-1")) {
                      throw new TransientException("come back tomorrow", Duration.ofHours(20));
                    }
                    Rig.BOOKING.handle(message, ctx);
                  })
              .concurrency(1));

      rig.awaitAcknowledged();

      assertThat(rig.ledger()).containsAll(Rig.payloads(3, 5));
      assertThat(rig.stored("parked"))
          .isEqualTo(broker.ordered() ? List.of("a-1", "a-2") : List.of("a-1"));
      assertThat(rig.query("select due_at > now() + interval '19 hours' from backstop.key"))
          .containsExactly("t");
    }
  }

  @Test
  void aMessageAdmittedJustBeforeItsKeyParksStillWaits() throws Exception {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      FaultProxy proxy = rig.proxy();
      CountDownLatch running = new CountDownLatch(1);
      CountDownLatch fail = new CountDownLatch(1);
      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    if (message.payload().equals("a-1")) {
                      running.countDown();
                      Rig.await(fail);
                      throw new TransientException("later", Duration.ofHours(1));
                    }
                    Rig.BOOKING.handle(message, ctx);
                  })
              .store(rig.storeBehind(proxy)));
      rig.send("a-1");
      Rig.await(running);

      // The answer to a-2's admission says "no key row", and arrives after a-1 has made one.
      Trap admission = proxy.holdAfter("union all");
      rig.send("a-2");
      admission.awaitSprung();
      fail.countDown();
      Rig.await(() -> assertThat(rig.counted("retry")).isEqualTo(1));
      admission.release();

      rig.awaitAcknowledged();
      assertThat(rig.ledger()).isEmpty();
      assertThat(rig.stored("parked")).containsExactly("a-1", "a-2");
    }
  }

  @Test
  void keysRunInParallelAndKeylessMessagesWaitForNothing() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      rig.send("a-1", "b-1");
      Channel.send(
          Stream.of("x-1", "y-1")
              .map(
                  payload ->
                      new ProducerRecord<byte[], byte[]>(
                          rig.channel.address, 0, null, payload.getBytes(UTF_8)))
              .toList());
      CountDownLatch together = new CountDownLatch(4);

      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    together.countDown();
                    Rig.await(together);
                    Rig.BOOKING.handle(message, ctx);
                  })
              .handlerTimeout(Duration.ofHours(1)));

      rig.awaitLedger("a-1", "b-1", "x-1", "y-1");
    }
  }

  @Test
  void theFencingTokenGrowsWithinAKeyThroughParking() {
    for (Broker broker : Broker.values()) {
      try (Rig rig = new Rig(broker)) {
        rig.send("a-1", "a-2", "a-3");
        List<Optional<BigInteger>> tokens = new CopyOnWriteArrayList<>();
        rig.start(
            (message, ctx) -> {
              if (message.payload().equals("a-2") && ctx.attempt() == 1) {
                throw new TransientException("once");
              }
              tokens.add(ctx.fencingToken());
            });
        rig.awaitIdle();

        assertThat(tokens.stream().flatMap(Optional::stream).toList())
            .hasSize(broker.ordered() ? 3 : 0)
            .isSorted()
            .doesNotHaveDuplicates();
      }
    }
  }

  private static void refuseBad(Message<String> message, HandlerContext ctx) {
    if (message.payload().endsWith("bad")) {
      throw new PermanentException("bad");
    }
    ctx.writeOnCommit(Rig.BOOK, message.payload());
  }
}
