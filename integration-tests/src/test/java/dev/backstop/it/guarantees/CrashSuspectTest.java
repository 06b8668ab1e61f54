package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.testkit.internal.FaultProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What deaths cost the healthy messages that were near them. */
class CrashSuspectTest {
  private static final int CONCURRENCY = 3;

  private final Set<String> running = ConcurrentHashMap.newKeySet();
  private final CountDownLatch mayEnd = new CountDownLatch(1);

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void onlyStartedMessagesAreSuspectsAndTheyStopNothingElse(Broker broker) {
    try (Rig rig = new Rig(broker)) {
      List<String> payloads = Rig.payloads(10, 1);
      park(rig, payloads);
      dieWhileRunning(rig);
      Set<String> started = dieWhileRunning(rig);

      BackstopConsumer consumer = rig.start(consumer(rig, started::contains));
      BackstopConsumer neighbour = startNeighbour(rig);
      rig.send("other-1");

      List<String> others = new ArrayList<>(payloads);
      others.removeAll(started);
      others.add("other-1");
      rig.awaitLedger(others);
      Rig.await(() -> assertThat(running).hasSize(1));
      assertThat(suspects(rig)).containsExactlyInAnyOrderElementsOf(started);
      Rig.await(() -> assertThat(consumer.health().detail()).contains("3 crash suspect(s)"));
      rig.send("other-2");
      Rig.await(() -> assertThat(rig.ledger()).contains("other-2"));
      assertThat(neighbour.health().detail()).isEmpty();
      assertThat(running).hasSize(1);

      mayEnd.countDown();
      Rig.await(() -> assertThat(rig.ledger()).hasSize(12));
      Rig.await(() -> assertThat(consumer.health().detail()).isEmpty());
    }
  }

  @Test
  void theLastRunHasTheJvmAndItsNeighboursSaySo() {
    try (Rig rig = new Rig(Broker.SQS_FIFO)) {
      park(rig, List.of("a-1"));
      rig.execute("update backstop.message set strikes = 2");
      BackstopConsumer neighbour = startNeighbour(rig);

      rig.start(consumer(rig, payload -> true));

      Rig.await(() -> assertThat(running).containsExactly("a-1"));
      assertThat(neighbour.health().detail())
          .isEqualTo("a crash suspect of " + rig.name + " has the JVM to itself");
      mayEnd.countDown();
      rig.awaitLedger("a-1");
    }
  }

  private static void park(Rig rig, List<String> payloads) {
    try (BackstopConsumer failing =
        rig.consumer(
                (message, ctx) -> {
                  throw new TransientException("not now");
                })
            .retry(RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(2)))
            .build()) {
      failing.start();
      rig.send(payloads);
      Rig.await(() -> assertThat(rig.stored("parked")).hasSameSizeAs(payloads));
      rig.awaitAcknowledged();
    }
    rig.execute(
        "update backstop.message set due_at = now(); update backstop.key set due_at = now()");
  }

  /** To the store, an instance that is cut off for good is one that was killed. */
  private Set<String> dieWhileRunning(Rig rig) {
    FaultProxy proxy = rig.proxy();
    BackstopConsumer victim =
        rig.start(
            consumer(rig, payload -> true)
                .store(rig.storeBehind(proxy))
                .drainTimeout(Duration.ofMillis(1)));
    Rig.await(() -> assertThat(running).hasSize(CONCURRENCY));
    Set<String> started = Set.copyOf(running);
    proxy.close();
    victim.close();
    Rig.await(() -> assertThat(running).isEmpty());
    rig.execute("update backstop.key set due_at = now()");
    return started;
  }

  private ConsumerBuilder<String> consumer(Rig rig, Predicate<String> slow) {
    return rig.consumer(
            (message, ctx) -> {
              if (slow.test(message.payload())) {
                running.add(message.payload());
                try {
                  Rig.await(mayEnd);
                } finally {
                  running.remove(message.payload());
                }
              }
              Rig.BOOKING.handle(message, ctx);
            })
        .handlerTimeout(Rig.PATIENCE.multipliedBy(2))
        .concurrency(CONCURRENCY);
  }

  private static BackstopConsumer startNeighbour(Rig rig) {
    return rig.start(
        BackstopConsumer.builder(rig.name + "-neighbour", Decoder.text())
            .source(new Channel(Broker.SQS_FIFO).source())
            .store(rig.store)
            .handler(Rig.BOOKING));
  }

  private static List<String> suspects(Rig rig) {
    return rig.query("select encode(payload, 'escape') from backstop.message where strikes > 0");
  }
}
