package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Trap;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** G1: the broker hears of a message only once its outcome is durable. */
class NoLossTest {
  @ParameterizedTest
  @EnumSource
  void aMessageIsNotAcknowledgedWhileItsCommitIsOnItsWay(Broker broker) throws Exception {
    try (Rig rig = new Rig(broker)) {
      FaultProxy proxy = rig.proxy();
      BackstopConsumer first =
          rig.start(
              rig.consumer(Rig.BOOKING)
                  .store(rig.storeBehind(proxy))
                  .drainTimeout(Duration.ofMillis(100)));
      Trap commit = proxy.holdBefore("insert into ledger");
      rig.send("a-1");
      commit.awaitSprung();

      first.close(); // flushes every acknowledgement that it has
      commit.cut();

      assertThat(rig.channel.unacknowledged(rig.name)).isEqualTo(1);
      assertThat(rig.ledger()).isEmpty();
      rig.start(Rig.BOOKING);
      rig.awaitLedger("a-1");
    }
  }

  @ParameterizedTest
  @EnumSource
  void stoppingFinishesWhatRunsAndHandsBackTheRestWithNoAttemptSpent(Broker broker)
      throws Exception {
    try (Rig rig = new Rig(broker)) {
      List<String> payloads = Rig.payloads(2, 4);
      rig.send(payloads);
      CountDownLatch running = new CountDownLatch(1);
      AtomicReference<BackstopConsumer> first = new AtomicReference<>();
      first.set(
          rig.consumer(
                  (message, ctx) -> {
                    running.countDown();
                    Rig.await(
                        () -> assertThat(first.get().health().detail()).isEqualTo("stopping"));
                    Rig.BOOKING.handle(message, ctx);
                  })
              .concurrency(1)
              .drainTimeout(Rig.PATIENCE)
              .build());
      first.get().start();
      Rig.await(running);

      first.get().close();

      assertThat(rig.ledger()).isNotEmpty().hasSizeLessThan(payloads.size());
      Set<Integer> attempts = ConcurrentHashMap.newKeySet();
      rig.start(
          (message, ctx) -> {
            attempts.add(ctx.attempt());
            Rig.BOOKING.handle(message, ctx);
          });
      rig.awaitIdle();
      rig.awaitLedger(payloads);
      assertThat(attempts).containsExactly(1);
    }
  }

  @Test
  void commitsAreSynchronousEvenWhereTheDatabaseDefaultIsNot() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      PostgresStore lax =
          rig.closing(PostgresStore.open(rig.url + "&options=-c%20synchronous_commit=off"));
      rig.send("a-1");

      rig.start(
          rig.consumer(
                  (message, ctx) ->
                      ctx.writeOnCommit(
                          "insert into ledger (payload) values (current_setting('synchronous_commit'))"))
              .store(lax));

      rig.awaitLedger("on");
    }
  }
}
