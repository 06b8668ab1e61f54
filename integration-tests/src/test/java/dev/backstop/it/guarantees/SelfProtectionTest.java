package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.BackstopException;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Intake;
import dev.backstop.spi.Receiver;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Source;
import dev.backstop.spi.Store;
import dev.backstop.triage.Triage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a consumer does when it would hold too much, or meets a bug of its own. */
class SelfProtectionTest {
  @Test
  void intakePausesAtTheLimitInBytesAndResumesAsMessagesFinish() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      CountDownLatch finish = new CountDownLatch(1);
      AtomicReference<Intake> intake = new AtomicReference<>();
      List<String> payloads =
          Rig.payloads(5, 1).stream().map(payload -> payload + "x".repeat(1_000)).toList();
      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    Rig.await(finish);
                    Rig.BOOKING.handle(message, ctx);
                  })
              .source(watched(rig.channel.source(), intake::set))
              .handlerTimeout(Rig.PATIENCE)
              .maxInFlightBytes(5_000));
      assertThat(intake.get().hasRoom()).isTrue();

      rig.send(payloads);
      Rig.await(() -> assertThat(intake.get().hasRoom()).isFalse());
      rig.send("late-1");
      finish.countDown();

      rig.awaitLedger(Stream.concat(payloads.stream(), Stream.of("late-1")).toList());
    }
  }

  @Test
  void aBugInTheRuntimeStopsTheConsumerLoudlyAndLosesNothing() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      rig.send("a-1");
      Store buggy =
          new Store() {
            @Override
            public ConsumerStore register(Registration registration) {
              return rig.store.register(registration);
            }

            @Override
            public Triage triage() {
              return rig.store.triage();
            }

            @Override
            public Duration backoff(Duration planned) {
              throw new ArithmeticException("a bug on the committing thread");
            }
          };
      BackstopConsumer consumer =
          rig.closing(
              rig.consumer(
                      (message, ctx) -> {
                        throw new TransientException("later");
                      })
                  .store(buggy)
                  .drainTimeout(Duration.ofMillis(100))
                  .build());

      assertThatThrownBy(consumer::run)
          .isInstanceOf(BackstopException.class)
          .hasMessageContainingAll("internal java.lang.ArithmeticException", "restart it");
      assertThat(consumer.health().live()).isFalse();

      rig.start(Rig.BOOKING);
      rig.awaitLedger("a-1");
    }
  }

  private static Source watched(Source source, Consumer<Intake> onOpen) {
    return new Source() {
      @Override
      public boolean ordered() {
        return source.ordered();
      }

      @Override
      public Receiver open(Intake intake) {
        onOpen.accept(intake);
        return source.open(intake);
      }
    };
  }
}
