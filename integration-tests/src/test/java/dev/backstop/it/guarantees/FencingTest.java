package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.MessageHandler;
import dev.backstop.Ordering;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Trap;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * G8. A zombie here is an instance that goes on working on messages that another has taken: it
 * reads the same topic in a group of its own, or has its traffic held up in a proxy.
 */
class FencingTest {
  @Test
  void aZombieThatSucceedsAdoptsItsSuccessorsDeadLetter() throws Exception {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      CountDownLatch running = new CountDownLatch(1);
      CountDownLatch wake = new CountDownLatch(1);
      rig.send("a-1", "a-2");
      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    running.countDown();
                    Rig.await(wake);
                    Rig.BOOKING.handle(message, ctx);
                  })
              .ordering(Ordering.KEY_BLOCKING)
              .source(rig.channel.sourceOfAnotherGroup()));
      Rig.await(running);
      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    throw new PermanentException("no");
                  })
              .ordering(Ordering.KEY_BLOCKING));
      rig.awaitAcknowledged();

      wake.countDown();

      Rig.await(() -> assertThat(rig.counted("held") + rig.counted("done")).isEqualTo(2));
      assertThat(rig.ledger()).isEmpty();
      assertThat(rig.stored("dead")).containsExactly("a-1");
      assertThat(rig.stored("parked")).containsExactly("a-2");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aZombieThatFailsChangesNothingThatItsSuccessorApplied(boolean permanent) throws Exception {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      CountDownLatch running = new CountDownLatch(1);
      CountDownLatch wake = new CountDownLatch(1);
      rig.send("a-1", "a-2");
      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    running.countDown();
                    Rig.await(wake);
                    throw permanent
                        ? new PermanentException("no")
                        : new TransientException("later");
                  })
              .source(rig.channel.sourceOfAnotherGroup()));
      Rig.await(running);
      rig.start(Rig.BOOKING);
      rig.awaitLedger("a-1", "a-2");

      wake.countDown();

      Rig.await(() -> assertThat(rig.counted("duplicate")).isEqualTo(2));
      rig.awaitIdle();
      assertThat(rig.ledger()).containsExactly("a-1", "a-2");
      assertThat(rig.deadLetters()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("lengthy")
  void aStoppedInstanceIsTerminatedAndItsSuccessorSpendsNoAttempt(boolean ownTransaction)
      throws Exception {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      rig.execute("create table balance as select 0 as n");
      MessageHandler<String> handler =
          (message, ctx) -> {
            ctx.writeOnCommit("update balance set n = n + 1");
            if (ownTransaction) {
              ctx.connection();
            }
          };
      FaultProxy proxy = rig.proxy();
      Trap locking = proxy.holdAfter("update balance");
      rig.send("a-1");
      BackstopConsumer stopped =
          rig.start(
              rig.consumer(handler)
                  .store(rig.storeBehind(proxy))
                  .handlerTimeout(Duration.ofSeconds(2))
                  .drainTimeout(Duration.ofMillis(1))
                  .source(rig.channel.sourceOfAnotherGroup()));
      locking.awaitSprung();
      proxy.blackHole(); // the server never hears of this instance again
      rig.closing(proxy);

      rig.start(
          rig.consumer(handler)
              .retry(
                  RetryPolicy.exponential(Duration.ofMillis(1), Duration.ofMillis(1))
                      .maxAttempts(1)));

      Rig.await(() -> assertThat(rig.query("select n from balance")).containsExactly("1"));
      assertThat(rig.deadLetters()).isEmpty();
      assertThat(stopped.health().live()).isTrue();
    }
  }

  @Test
  void aHolderThatOutlivesItsLeaseRecordsNothingAndRetractsItsStrike() throws Exception {
    try (Rig rig = new Rig(Broker.SQS_FIFO)) {
      FaultProxy proxy = rig.proxy();
      CountDownLatch leased = new CountDownLatch(1);
      CountDownLatch wake = new CountDownLatch(1);
      rig.send("a-1");
      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    if (ctx.attempt() == 1) {
                      throw new TransientException("park it");
                    }
                    leased.countDown();
                    Rig.await(wake);
                    throw new PermanentException("too late to say so");
                  })
              .store(rig.storeBehind(proxy))
              .handlerTimeout(Rig.PATIENCE));
      Rig.await(leased);

      // What a successor's takeover leaves behind.
      rig.execute(
          """
          begin;
          select from backstop.key for update;
          update backstop.message set strikes = 1, struck_lease = (select lease from backstop.key);
          update backstop.key set lease = gen_random_uuid(), due_at = now() + interval '1 hour';
          commit""");
      wake.countDown();

      Rig.await(
          () -> assertThat(rig.query("select strikes from backstop.message")).containsExactly("0"));
      assertThat(rig.query("select state || ' ' || attempts from backstop.message"))
          .containsExactly("parked 1");
    }
  }
}
