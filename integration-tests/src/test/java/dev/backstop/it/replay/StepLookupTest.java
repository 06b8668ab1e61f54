package dev.backstop.it.replay;

import static dev.backstop.it.support.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Dependency;
import dev.backstop.MessageHandler;
import dev.backstop.it.effects.Endpoint;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A step in doubt settles itself if its receiver says that it happened, and only then. */
class StepLookupTest extends ReplayFixture {
  private final Dependency bank = Dependency.builder("bank").breaker(100, 100).build();
  private final MessageHandler<String> paying =
      (message, ctx) ->
          ctx.writeOnCommit(
              Rig.BOOK,
              ctx.callAtMostOnce(
                  bank, "pay", String.class, key -> receiver.post(message.payload(), key)));

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void aStepThatIsFoundGoesOnWithItsResultAndAnyOtherAnswerLeavesTheDoubt(Broker broker) {
    on(broker);
    receiver.behaviour = body -> Endpoint.HANG_UP;
    rig.start(
        rig.consumer(paying)
            .handlerTimeout(Duration.ofSeconds(4))
            .lookUpStep(
                "pay",
                (message, key) ->
                    switch (message.payload()) {
                      case "a-found" -> ask(key);
                      case "b-unknown" -> Optional.empty();
                      case "c-hangs" -> Optional.of(new CountDownLatch(1).await(1, TimeUnit.HOURS));
                      default -> throw new IOException("down");
                    }));

    rig.send("a-found", "b-unknown", "c-hangs", "d-throws");

    awaitDeadLetters(3);
    await(() -> assertThat(rig.ledger()).containsExactly("looked up a-found"));
    assertThat(triage.tally(Filter.all()).risks()).isEqualTo(Map.of(Risk.IN_DOUBT, 3L));
    assertThat(receiver.requests).hasSize(4);
  }

  @Test
  void aDeadLetterIsSettledWhenItsReceiverCanBeAskedAgainAndIsThenRedriven() {
    on(Broker.SQS_FIFO);
    receiver.behaviour = body -> Endpoint.HANG_UP;
    AtomicBoolean answers = new AtomicBoolean();
    rig.start(
        rig.consumer(paying)
            .lookUpStep("pay", (message, key) -> answers.get() ? ask(key) : Optional.empty()));
    rig.send("a-1");
    await(() -> assertThat(verdicts()).containsEntry("a-1", Verdict.UNSAFE));

    answers.set(true);

    await(() -> assertThat(verdicts()).containsEntry("a-1", Verdict.SAFE));
    assertThat(audit()).containsExactly("backstop resolve 1");
    rig.redriveAll();
    assertThat(rig.ledger()).containsExactly("looked up a-1");
    assertThat(receiver.requests).hasSize(1);
  }

  @Test
  void aCallThatNeverAnswersIsLookedUpAfterItsDeadlineAndMakesNoDeadLetter() {
    on(Broker.SQS_FIFO);
    Dependency slow = Dependency.builder("slow").timeout(Duration.ofMillis(500)).build();
    List<String> keys = new CopyOnWriteArrayList<>();
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  ctx.runAtMostOnce(
                      slow,
                      "pay",
                      key -> {
                        if (message.payload().equals("a-1")) {
                          keys.add(key);
                          new CountDownLatch(1).await();
                        }
                      });
                  Rig.BOOKING.handle(message, ctx);
                })
            .lookUpStep(
                "pay", (message, key) -> Optional.of(true).filter(found -> keys.contains(key))));

    rig.send("a-1", "a-2");

    rig.awaitLedger("a-1", "a-2");
    assertThat(keys).hasSize(1);
    assertThat(rig.counted("dead")).isZero();
  }

  private Optional<String> ask(String key) {
    return receiver.requests.stream()
        .filter(request -> request.key().equals(key))
        .findAny()
        .map(request -> "looked up " + request.body());
  }
}
