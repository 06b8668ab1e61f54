package dev.backstop.it.effects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Dependency;
import dev.backstop.RetryPolicy;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** G6: a dependency's outage costs its messages only time, and other messages nothing. */
class OutageTest extends EffectsFixture {
  private final List<String> sent = new ArrayList<>();

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void anOutageMakesNoDeadLettersAndKeepsOrderWhileOtherMessagesFlow(Broker broker) {
    use(broker);
    rideOut(Duration.ZERO, psp().openFor(Duration.ofMillis(150)).build());
  }

  @Test
  @Tag("slow")
  void soDoesAnOutageOfTwoMinutesWithTheDefaultSettings() {
    use(Broker.KAFKA);
    rideOut(Duration.ofMinutes(2), Dependency.builder("psp").build());
  }

  /** Lasts until more probes have failed than a message has attempts, and at least this long. */
  private void rideOut(Duration length, Dependency psp) {
    rig.start(
        rig.consumer(
                (message, ctx) ->
                    (message.payload().startsWith("k") ? calling(psp) : Rig.BOOKING)
                        .handle(message, ctx))
            .retry(
                RetryPolicy.exponential(Duration.ofSeconds(1), Duration.ofSeconds(1))
                    .maxAttempts(3)));
    sendRound(0);
    rig.awaitLedger(sent);

    endpoint.behaviour = body -> 503;
    long end = System.nanoTime() + length.toNanos();
    sendRound(1);
    Rig.await(() -> assertThat(gauge("backstop.dependency.breaker.open")).isOne());
    Rig.await(() -> assertThat(rig.stored("parked")).hasSize(12));
    long attemptsSpent = rig.counted("retry");
    for (int round = 2; round < 6 || System.nanoTime() - end < 0; round++) {
      long failed = calls("failure");
      String other = sendRound(round);
      Rig.await(() -> assertThat(rig.ledger()).contains(other));
      Rig.await(() -> assertThat(calls("failure")).isGreaterThan(failed));
    }
    assertThat(rig.ledger()).filteredOn(payload -> payload.startsWith("k")).hasSize(12);
    endpoint.behaviour = body -> 200;

    rig.awaitLedger(sent);
    assertThat(rig.counted("dead")).isZero();
    assertThat(rig.counted("retry")).isEqualTo(attemptsSpent).isLessThan(12);
    assertThat(gauge("backstop.dependency.breaker.open")).isZero();
  }

  /** Sends a message for each of 12 keys that need the dependency, and one that does not. */
  private String sendRound(int round) {
    List<String> payloads = new ArrayList<>();
    IntStream.range(0, 12).forEach(key -> payloads.add("k" + key + "-" + round));
    payloads.add("other-" + round);
    rig.send(payloads);
    sent.addAll(payloads);
    return "other-" + round;
  }

  @Test
  void aHungDependencyLeavesHandlersForAnother() {
    use(Broker.SQS_STANDARD);
    CountDownLatch release = endpoint.hang();
    Dependency hung = Dependency.builder("psp").timeout(NEVER).tries(1).build();
    Dependency mail = Dependency.builder("mail").timeout(NEVER).tries(1).build();
    Endpoint mailServer = rig.closing(new Endpoint());
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  if (message.payload().startsWith("k")) {
                    calling(hung).handle(message, ctx);
                  } else {
                    ctx.run(mail, "send", key -> mailServer.post(message.payload(), key));
                    ctx.writeOnCommit(Rig.BOOK, message.payload());
                  }
                })
            .concurrency(8)
            .handlerTimeout(NEVER.multipliedBy(2)));
    List<String> charges = Rig.payloads(20, 1);
    List<String> mails = IntStream.range(0, 20).mapToObj(i -> "mail-" + i).toList();
    rig.send(charges);
    Rig.await(() -> assertThat(endpoint.requests).hasSizeGreaterThanOrEqualTo(6));

    rig.send(mails);

    rig.awaitLedger(mails);
    assertThat(endpoint.requests).hasSize(6);
    release.countDown();
    rig.awaitLedger(Stream.concat(mails.stream(), charges.stream()).toList());
    assertThat(rig.counted("retry")).isZero();
  }
}
