package dev.backstop.it.replay;

import static dev.backstop.it.support.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Dependency;
import dev.backstop.MessageHandler;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.MDC;

/** A deploy or the end of an outage empties the dead-letter queue, and nothing loops. */
class AutoRedriveTest extends ReplayFixture {

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void aFixHealsInOrderAheadOfTheMessagesThatWaitAtTheBroker(Broker broker) {
    on(broker);
    kill("a-1", "a-2", "b-1", "c-stays", "c-2");
    rig.send("a-3", "b-2", "d-1");

    deploy(
        "2",
        (message, ctx) ->
            (message.payload().endsWith("stays") ? BROKEN : Rig.BOOKING).handle(message, ctx));

    rig.awaitLedger("a-1", "a-2", "a-3", "b-1", "b-2", "d-1");
    assertThat(verdicts())
        .as("one that passed does not overtake one that did not")
        .isEqualTo(Map.of("c-stays", Verdict.NEEDS_FIX, "c-2", Verdict.SAFE));
    assertThat(audit())
        .containsExactly("backstop rehearse 5", "backstop mark-fixed 4", "backstop redrive 3");
  }

  @Test
  @Tag("lengthy")
  void aBadDeployAndItsFixNeedNoCommandAndLoseNoOrder() {
    on(Broker.KAFKA);
    List<String> payloads = Rig.payloads(20, 60);
    BackstopConsumer bad = rig.start(healing("1", BROKEN).maxDeadLetterShare(0.5));
    rig.send(payloads.subList(0, 400));
    await(
        () ->
            assertThat(triage.status().get(0).intakePausedBecause())
                .contains("maxDeadLetterShare"));
    // What it is still failing on when its successor starts may be overtaken, as the docs say.
    await(() -> assertThat(rig.stored("parked")).isEmpty());
    rig.send(payloads.subList(400, 1200));

    // As in a rolling deploy, the broken version stays until its successor is well under way.
    rig.start(healing("2", Rig.BOOKING).maxDeadLetterShare(0.5));
    await(() -> assertThat(rig.ledger().size()).isGreaterThan(450));
    bad.close();

    rig.awaitLedger(payloads);
    assertThat(rig.deadLetters()).isEmpty();
    assertThat(audit()).allMatch(entry -> entry.startsWith("backstop "));
  }

  @Test
  @Tag("lengthy")
  void aVersionThatDoesNotFixItRedrivesNothingAndVersionsThatAlternateCauseNoLoop() {
    on(Broker.SQS_FIFO);
    kill("a-1", "b-lies");
    // Passes its rehearsal, and fails in earnest.
    MessageHandler<String> handler =
        (message, ctx) -> {
          if (message.payload().equals("a-1") || MDC.get("rehearsal") == null) {
            throw new PermanentException("the bug");
          }
        };
    for (String version : List.of("2", "3", "2", "1", "3", "2")) {
      try (BackstopConsumer unused = deploy(version, handler)) {
        await(
            () ->
                assertThat(triage.replays(null, 100))
                    .allMatch(replay -> replay.state().ended() && replay.inFlight() == 0));
      }
    }

    assertThat(triage.replays(null, 100))
        .extracting(replay -> replay.kind().label() + " " + replay.version() + " " + replay.total())
        .containsExactly("redrive 3 1", "rehearsal 3 2", "redrive 2 1", "rehearsal 2 2");
    assertThat(rig.query("select redrives from backstop.message order by payload"))
        .containsExactly("0", "2");
  }

  @Test
  void keysAreLetGoWhenTheVersionThatHoldsThemIsReplacedByOneThatCannotRehearse()
      throws InterruptedException {
    on(Broker.SQS_FIFO);
    kill("a-1");
    CountDownLatch rehearsing = new CountDownLatch(1);
    BackstopConsumer stuck =
        deploy(
            "2",
            (message, ctx) -> {
              rehearsing.countDown();
              new CountDownLatch(1).await();
            });
    await(rehearsing);
    rig.send("a-2");
    await(() -> assertThat(rig.stored("parked")).containsExactly("a-2"));
    stuck.close();

    rig.start(rig.consumer(Rig.BOOKING).version("3"));

    rig.awaitLedger("a-2");
    assertThat(triage.replays(null, 10))
        .singleElement()
        .satisfies(replay -> assertThat(replay.stoppedBecause()).contains("replaced"));
  }

  @Test
  void deadLettersOfAnOutageRunAgainOnceTheirDependencyAnswers() {
    on(Broker.SQS_FIFO);
    Dependency bank = Dependency.builder("bank").tries(1).breaker(100, 100).build();
    receiver.behaviour = body -> 503;
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  if (message.payload().endsWith("given-up")) {
                    ctx.deferUntil(began.plus(Duration.ofDays(1)));
                  }
                  ctx.run(bank, "pay", key -> receiver.post(message.payload(), key));
                  Rig.BOOKING.handle(message, ctx);
                })
            .autoRedrive()
            .retry(
                RetryPolicy.exponential(Duration.ofMillis(20), Duration.ofHours(1))
                    .maxAttempts(2)));
    rig.send("a-1", "b-1", "z-given-up");
    awaitDeadLetters(2);
    await(() -> assertThat(rig.counted("deferred")).isEqualTo(1));
    operator.giveUp(Filter.all(), "not wanted");
    assertThat(triage.replays(null, 10)).isEmpty();

    receiver.behaviour = body -> 200;
    rig.send("c-1");

    rig.awaitLedger("a-1", "b-1", "c-1");
    assertThat(audit()).containsExactly("on-call give-up 1", "backstop redrive 2");
    assertThat(rig.stored("dead")).containsExactly("z-given-up");
  }

  @Test
  @Tag("lengthy")
  void withNoTrafficOneProbesForTheRestAndOneThatAlwaysFailsDoesNotKeepThemBack() {
    on(Broker.SQS_FIFO);
    AtomicBoolean down = new AtomicBoolean(true);
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  if (down.get() || message.payload().equals("z-hopeless")) {
                    throw new TransientException("down");
                  }
                  Rig.BOOKING.handle(message, ctx);
                })
            .autoRedrive());
    rig.send("z-hopeless");
    awaitDeadLetters(1);
    rig.execute("update backstop.message set redrives = 1");
    rig.send("a-1", "a-2", "b-1");
    awaitDeadLetters(4);

    down.set(false);

    rig.awaitLedger("a-1", "a-2", "b-1");
    assertThat(audit()).startsWith("backstop redrive 1", "backstop redrive 2");
  }

  private BackstopConsumer deploy(String version, MessageHandler<String> handler) {
    return rig.start(healing(version, handler));
  }

  private ConsumerBuilder<String> healing(String version, MessageHandler<String> handler) {
    return rig.consumer(handler).version(version).rehearsable().autoRedrive();
  }
}
