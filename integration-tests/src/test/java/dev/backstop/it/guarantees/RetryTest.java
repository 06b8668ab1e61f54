package dev.backstop.it.guarantees;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.FailureKind;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** G5: retries are bounded and durable. */
class RetryTest {
  @ParameterizedTest
  @EnumSource
  void oneFailingMessageOnAQuietQueueIsDeadAfterExactlyMaxAttempts(Broker broker) {
    try (Rig rig = new Rig(broker)) {
      List<Integer> attempts = new CopyOnWriteArrayList<>();
      rig.send("a-1");

      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    attempts.add(ctx.attempt());
                    throw new TransientException("no answer " + ctx.attempt());
                  })
              .retry(
                  RetryPolicy.exponential(Duration.ofMillis(1), Duration.ofMillis(2))
                      .maxAttempts(25))
              .breakerWindow(10));
      rig.awaitIdle();

      assertThat(attempts).isEqualTo(IntStream.rangeClosed(1, 25).boxed().toList());
      assertThat(rig.deadLetters()).containsExactly("a-1 transient 25");
      assertThat(rig.query("select verdict from backstop.judged_message")).containsExactly("safe");
      assertThat(
              rig.query("select jsonb_array_elements(history) ->> 'reason' from backstop.message"))
          .hasSize(20)
          .startsWith("no answer 1", "no answer 7")
          .endsWith("no answer 25");
    }
  }

  @ParameterizedTest
  @EnumSource
  void theCountAndTheDueTimeSurviveARestart(Broker broker) {
    try (Rig rig = new Rig(broker)) {
      List<String> runs = new CopyOnWriteArrayList<>();
      MessageHandler<String> handler =
          (message, ctx) -> {
            runs.add(message.payload() + "#" + ctx.attempt());
            if (!message.payload().equals("marker-1")) {
              throw new TransientException("down");
            }
          };
      RetryPolicy hourly =
          RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(1)).maxAttempts(2);
      rig.send("a-1");
      try (var unused = rig.start(rig.consumer(handler).retry(hourly))) {
        rig.awaitAcknowledged();
      }
      assertThat(
              rig.query(
                  "select due_at - now() between '28 minutes' and '1 hour' from backstop.key"))
          .containsExactly("t");

      rig.start(rig.consumer(handler).retry(hourly));
      rig.send("marker-1");
      rig.awaitAcknowledged();
      assertThat(runs).containsExactly("a-1#1", "marker-1#1");

      rig.execute(
          "update backstop.message set due_at = now(); update backstop.key set due_at = now()");
      Rig.await(() -> assertThat(rig.deadLetters()).containsExactly("a-1 transient 2"));
      assertThat(runs).endsWith("a-1#2");
    }
  }

  @Test
  void eachKindOfFailureGetsItsTreatment() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      Map<String, Throwable> failures =
          Map.of(
              "permanent", new RuntimeException(new PermanentException("no such account")),
              "network", new UncheckedIOException(new ConnectException()),
              "bug", new NullPointerException(),
              "memory", new OutOfMemoryError("simulated"),
              "rule", new IllegalStateException(new ArithmeticException()));
      rig.send(List.copyOf(failures.keySet()));

      BackstopConsumer consumer =
          rig.start(
              rig.consumer(
                      (message, ctx) -> {
                        Rig.BOOKING.handle(message, ctx);
                        ctx.connection();
                        if (failures.get(message.payload()) instanceof Error error) {
                          throw error;
                        }
                        throw (Exception) failures.get(message.payload());
                      })
                  .classify(ArithmeticException.class, FailureKind.PERMANENT));
      rig.awaitIdle();

      assertThat(rig.deadLetters())
          .containsExactlyInAnyOrder(
              "permanent permanent 1",
              "network transient 3",
              "bug unexpected 3",
              "memory unexpected 3",
              "rule permanent 1");
      assertThat(rig.ledger()).isEmpty();
      assertThat(consumer.health().live()).isTrue();
    }
  }

  @Test
  void aHandlerThatIgnoresItsTimeoutLosesItsWritesAndItsPlace() {
    try (Rig rig = new Rig(Broker.SQS_FIFO)) {
      CountDownLatch wake = new CountDownLatch(1);
      List<Throwable> late = new CopyOnWriteArrayList<>();
      rig.send("a-1", "a-2");

      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    Rig.BOOKING.handle(message, ctx);
                    if (message.payload().equals("a-1") && ctx.attempt() == 1) {
                      Connection connection = ctx.connection();
                      awaitIgnoringInterrupts(wake);
                      late.add(
                          Assertions.catchThrowable(() -> ctx.writeOnCommit(Rig.BOOK, "late")));
                      late.add(Assertions.catchThrowable(connection::createStatement));
                    }
                  })
              .concurrency(1)
              .handlerTimeout(Duration.ofSeconds(2)));

      rig.awaitLedger("a-1", "a-2");
      assertThat(abandonedThreads(rig)).isEqualTo(1);
      wake.countDown();
      Rig.await(() -> assertThat(abandonedThreads(rig)).isZero());
      assertThat(late).hasSize(2).doesNotContainNull();
      assertThat(rig.ledger()).containsExactly("a-1", "a-2");
    }
  }

  @Test
  void tooManyAbandonedThreadsFailLiveness() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      CountDownLatch wake = new CountDownLatch(1);
      rig.send(Rig.payloads(4, 1));

      BackstopConsumer consumer =
          rig.start(
              rig.consumer((message, ctx) -> awaitIgnoringInterrupts(wake))
                  .concurrency(4)
                  .handlerTimeout(Duration.ofMillis(100)));

      Rig.await(() -> assertThat(consumer.health().live()).isFalse());
      assertThat(consumer.health().detail()).contains("never returned");
      wake.countDown();
      Rig.await(() -> assertThat(consumer.health().live()).isTrue());
    }
  }

  @Test
  void aDecoderThatIsDownOrHangsIsRetriedWhileOtherKeysFlow() {
    try (Rig rig = new Rig(Broker.SQS_FIFO)) {
      CountDownLatch registryUp = new CountDownLatch(1);
      Decoder<String> decoder =
          bytes -> {
            String text = new String(bytes, UTF_8);
            if (text.equals("down-1") && registryUp.getCount() > 0) {
              throw new ConnectException("the schema registry is down");
            } else if (text.equals("hung-1")) {
              Rig.await(registryUp);
            }
            return text;
          };
      rig.send("down-1", "hung-1", "down-2", "fine-1");

      rig.start(
          rig.consumer(decoder, Rig.BOOKING)
              .idempotencyKey(Message::payload)
              .retry(
                  RetryPolicy.exponential(Duration.ofMillis(200), Duration.ofMillis(200))
                      .maxAttempts(1000)));

      rig.awaitLedger("fine-1");
      registryUp.countDown();
      rig.awaitLedger("down-1", "hung-1", "down-2", "fine-1");
    }
  }

  private static double abandonedThreads(Rig rig) {
    return rig.meters.get("backstop.abandoned.threads").gauge().value();
  }

  private static void awaitIgnoringInterrupts(CountDownLatch latch) {
    while (latch.getCount() > 0) {
      try {
        latch.await();
      } catch (InterruptedException e) {
        // Like a socket read, it does not care.
      }
    }
  }
}
