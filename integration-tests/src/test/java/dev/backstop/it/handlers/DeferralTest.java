package dev.backstop.it.handlers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.MessageHandler;
import dev.backstop.PermanentException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Redrive;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A handler that waits for a time. */
@Tag("lengthy")
class DeferralTest {
  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void aDeferredMessageHoldsItsKeyAcrossARestartAndIsNoFailure(Broker broker) {
    try (Rig rig = new Rig(broker)) {
      AtomicReference<Instant> until =
          new AtomicReference<>(Instant.now().plus(Duration.ofDays(3)));
      MessageHandler<String> handler =
          (message, ctx) -> {
            ctx.writeOnCommit(Rig.BOOK, message.payload());
            if (message.payload().equals("a-1")) {
              try {
                ctx.deferUntil(until.get());
              } catch (RuntimeException swallowed) {
                // It is deferred all the same.
              }
            }
          };
      rig.send("a-1", "a-2", "b-1");
      BackstopConsumer first = rig.start(handler);
      rig.awaitAcknowledged();
      rig.execute("update backstop.message set stored_at = now() - interval '2 days'");

      Rig.await(() -> assertThat(rig.meters.get("backstop.deferred").gauge().value()).isEqualTo(2));
      first.close();
      rig.start(handler);

      assertThat(rig.meters.get("backstop.parked.age").timeGauge().value()).isZero();
      assertThat(rig.store.triage().status().get(0).oldestParked()).isZero();
      assertThat(rig.ledger()).containsExactly("b-1");
      assertThat(rig.meters.get("backstop.failures").counters())
          .allMatch(counter -> counter.count() == 0);
      assertThat(rig.counted("deferred")).isEqualTo(1);
      assertThat(rig.store.triage().listParked(Filter.all(), 0, 10).items())
          .extracting(
              parked ->
                  parked.waitsFor().label() + " " + parked.attempts() + " " + parked.failure())
          .containsExactly("deferral 0 null", "earlier-message 0 null");

      until.set(Instant.EPOCH);
      rig.store.triage().as("on-call").retry(Filter.all(), "no need to wait");
      rig.awaitLedger("a-1", "a-2", "b-1");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_STANDARD"})
  void noneRunsBeforeItsTimeAndManyOpenNoBreaker(Broker broker) {
    try (Rig rig = new Rig(broker)) {
      List<String> payloads = Rig.payloads(60, 1);
      rig.send(payloads);
      AtomicReference<Instant> until = new AtomicReference<>();

      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    until.compareAndSet(null, Instant.now().plusSeconds(2));
                    ctx.deferUntil(until.get());
                    ctx.writeOnCommit(
                        "insert into ledger (payload) select ? where clock_timestamp() >= ?",
                        message.payload(),
                        until.get());
                  })
              .breakerWindow(10)
              .giveUpAfter(Duration.ofMillis(1)));

      rig.awaitLedger(payloads);
      assertThat(rig.counted("deferred")).isPositive();
      assertThat(rig.counted("retry") + rig.counted("wait")).isZero();
    }
  }

  @Test
  void aKeyThatIsStuckAfterItsDeferralCountsAsLateFromThen() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      rig.send("a-1");
      rig.start((message, ctx) -> ctx.deferUntil(message.timestamp().plus(Duration.ofDays(1))));
      rig.awaitAcknowledged();

      rig.execute(
          "update backstop.message set stored_at = now() - interval '2 days'; update backstop.key set deferred_until = now() - interval '2 hours'");

      Rig.await(
          () ->
              assertThat(rig.meters.get("backstop.parked.age").timeGauge().value(TimeUnit.HOURS))
                  .isBetween(2.0, 2.1));
    }
  }

  @Test
  void aRedriveGoesOnWithoutItsDeferredMessagesWhichRunLater() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      AtomicReference<Instant> until = new AtomicReference<>();
      rig.send("a-1", "a-2", "b-1");
      rig.start(
          (message, ctx) -> {
            if (until.get() == null) {
              throw new PermanentException("bug");
            } else if (message.payload().equals("a-1")) {
              ctx.deferUntil(until.get());
            }
            Rig.BOOKING.handle(message, ctx);
          });
      Rig.await(() -> assertThat(rig.deadLetters()).hasSize(3));
      until.set(Instant.now().plus(Duration.ofDays(1)));

      Redrive redrive = rig.redriveAll();

      assertThat(List.of(redrive.processed(), redrive.skipped())).containsExactly(1L, 2L);
      assertThat(rig.store.triage().listParked(Filter.all(), 0, 1).items().get(0).failure())
          .isNull();
      until.set(Instant.EPOCH);
      rig.store.triage().as("on-call").retry(Filter.all(), "the day has come");
      rig.awaitLedger("a-1", "a-2", "b-1");
      rig.awaitIdle();
      assertThat(rig.deadLetters()).isEmpty();
    }
  }

  @Test
  void aTimeBeyondAllReasonIsADeadLetterThatSaysWhy() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      rig.send("min-1", "max-1");

      rig.start(
          (message, ctx) -> {
            ctx.deferUntil(message.payload().equals("min-1") ? Instant.MIN : Instant.MAX);
            Rig.BOOKING.handle(message, ctx);
          });

      rig.awaitIdle();
      assertThat(rig.ledger()).containsExactly("min-1");
      assertThat(rig.query("select reason from backstop.message"))
          .singleElement()
          .asString()
          .contains("more than 100 years ahead");
    }
  }
}
