package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.LocalPostgres;
import dev.backstop.testkit.internal.FaultProxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** G6: an outage is not poison. Each consumer has one attempt, so spending it would show. */
class OutageTest {
  private static final RetryPolicy ONE_ATTEMPT =
      RetryPolicy.exponential(Duration.ofMillis(20), Duration.ofMillis(20)).maxAttempts(1);

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void losingPostgresSpendsNoAttempt(Broker broker) throws Exception {
    killPostgresFor(broker, 2);
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void losingPostgresFor150SecondsSpendsNoAttempt(Broker broker) throws Exception {
    killPostgresFor(broker, 150);
  }

  private static void killPostgresFor(Broker broker, int seconds) throws Exception {
    try (LocalPostgres postgres = LocalPostgres.start();
        Rig rig = new Rig(broker, postgres.createDatabase())) {
      List<String> payloads = Rig.payloads(20, 10);
      CountDownLatch inTransaction = new CountDownLatch(3);
      CountDownLatch killed = new CountDownLatch(1);
      rig.send(payloads.subList(0, 100));
      BackstopConsumer consumer =
          rig.start(
              rig.consumer(
                      (message, ctx) -> {
                        if (message.payload().matches("k[1-3]-2")) {
                          ctx.connection();
                          inTransaction.countDown();
                          Rig.await(killed);
                        }
                        Rig.BOOKING.handle(message, ctx);
                        if (message.payload().startsWith("k1")) {
                          ctx.connection();
                        }
                      })
                  .retry(ONE_ATTEMPT)
                  .store(
                      rig.closing(
                          PostgresStore.builder()
                              .url(rig.url)
                              .connectionTimeout(Duration.ofSeconds(1))
                              .build())));
      Rig.await(inTransaction);

      postgres.kill();
      killed.countDown();
      rig.send(payloads.subList(100, 200));
      Rig.await(() -> assertThat(consumer.health().ready()).isFalse());
      Awaitility.await()
          .during(Duration.ofSeconds(seconds))
          .atMost(Duration.ofSeconds(seconds + 60L))
          .until(() -> consumer.health().live() && !consumer.health().ready());
      postgres.restart();

      rig.awaitIdle();
      rig.awaitLedger(payloads);
      assertThat(rig.deadLetters()).isEmpty();
      assertThat(rig.counted("retry")).isZero();
      Rig.await(() -> assertThat(consumer.health().ready()).isTrue());
    }
  }

  @Test
  void aBlackHoledStoreNeitherHangsTheConsumerNorBlamesItsHandlers() throws Exception {
    try (Rig rig = new Rig(Broker.SQS_FIFO)) {
      FaultProxy proxy = rig.proxy();
      AtomicBoolean first = new AtomicBoolean(true);
      BackstopConsumer consumer =
          rig.start(
              rig.consumer(
                      (message, ctx) -> {
                        ctx.connection();
                        if (first.getAndSet(false)) {
                          proxy.blackHole();
                        }
                        Rig.BOOKING.handle(message, ctx);
                        ctx.connection();
                      })
                  .retry(ONE_ATTEMPT)
                  .handlerTimeout(Duration.ofSeconds(3))
                  .store(rig.storeBehind(proxy)));

      rig.send("a-1", "a-2");
      Rig.await(() -> assertThat(consumer.health().detail()).contains("PostgreSQL is unavailable"));
      proxy.heal();

      rig.awaitLedger("a-1", "a-2");
    }
  }

  @Test
  void theBreakerOpensWhenEverythingFailsAndASuccessClosesIt() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      AtomicBoolean down = new AtomicBoolean(true);
      List<String> payloads = Rig.payloads(30, 2);
      rig.send(payloads);
      BackstopConsumer consumer =
          rig.start(
              rig.consumer(
                      (message, ctx) -> {
                        if (down.get()) {
                          throw new TransientException("down");
                        }
                        Rig.BOOKING.handle(message, ctx);
                      })
                  .breakerWindow(10)
                  .concurrency(1)
                  .retry(
                      RetryPolicy.exponential(Duration.ofSeconds(2), Duration.ofSeconds(2))
                          .maxAttempts(9)));

      Rig.await(() -> assertThat(rig.counted("wait")).isGreaterThanOrEqualTo(10));
      long spent = rig.counted("retry");
      Rig.await(() -> assertThat(rig.counted("wait")).isGreaterThanOrEqualTo(35));

      assertThat(consumer.health().detail()).contains("breaker is open");
      assertThat(rig.counted("retry")).isEqualTo(spent);
      down.set(false);
      rig.awaitLedger(payloads);
      assertThat(consumer.health().detail()).doesNotContain("breaker");
    }
  }

  @Test
  void waitingEndsAtGiveUpAfterInASafeDeadLetter() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      rig.send(Rig.payloads(12, 1));

      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    throw new IllegalStateException("down");
                  })
              .breakerWindow(10)
              .breakerCountsUnexpected(true)
              .giveUpAfter(Duration.ofMillis(300))
              .retry(
                  RetryPolicy.exponential(Duration.ofSeconds(1), Duration.ofSeconds(1))
                      .maxAttempts(100)));
      rig.awaitIdle();

      assertThat(rig.query("select verdict || ': ' || reason from backstop.judged_message"))
          .hasSize(12)
          .allMatch(row -> row.startsWith("safe: gave up waiting"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"maxParked", "maxDeadLetters"})
  void intakePausesAtItsLimitAndResumesBelowIt(String limit) {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      rig.send("a-bad", "b-bad");
      BackstopConsumer consumer =
          rig.start(
              rig.consumer(
                      (message, ctx) -> {
                        if (message.payload().endsWith("bad")) {
                          throw limit.equals("maxParked")
                              ? new TransientException("later", Duration.ofHours(1))
                              : new PermanentException("no");
                        }
                        Rig.BOOKING.handle(message, ctx);
                      })
                  .maxParked(2)
                  .maxDeadLetters(2));
      Rig.await(() -> assertThat(consumer.health().detail()).contains(limit));
      Rig.await(
          () ->
              assertThat(rig.query("select paused_because from backstop.instance").get(0))
                  .contains(limit));

      rig.send("c-1");
      String seen = rig.query("select now()").get(0);
      Rig.await(
          () ->
              assertThat(rig.query("select seen_at > ?::timestamptz from backstop.instance", seen))
                  .containsExactly("t"));
      assertThat(rig.ledger()).isEmpty();

      rig.execute("delete from backstop.message");
      rig.awaitLedger("c-1");
    }
  }
}
