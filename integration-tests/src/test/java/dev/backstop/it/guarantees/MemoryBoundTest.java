package dev.backstop.it.guarantees;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.HandlerContext;
import dev.backstop.OutgoingMessage;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.ManualSource;
import dev.backstop.it.support.Rig;
import dev.backstop.spi.Destination;
import dev.backstop.testkit.RecordingDestination;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Trap;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What counts toward {@code maxInFlightBytes}, and what becomes of a message that cannot fit. */
class MemoryBoundTest {
  private static final int MEBIBYTE = 1 << 20;
  private static final String MEASURE = "select length(?::bytea)";

  private final Rig rig = new Rig(Broker.KAFKA);
  private final ManualSource source = new ManualSource();
  private final Destination out = new RecordingDestination("out");

  @AfterEach
  void close() {
    rig.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void handlersWaitWhileWhatTheyHaveQueuedFillsTheBound(boolean publishing) throws Exception {
    FaultProxy proxy = rig.proxy();
    Trap committing = proxy.holdBefore("insert into ledger");
    AtomicInteger queued = new AtomicInteger();
    BackstopConsumer consumer =
        rig.start(
            rig.consumer(
                    (message, ctx) -> {
                      Rig.BOOKING.handle(message, ctx);
                      queue(ctx, publishing, MEBIBYTE / 8);
                      queued.incrementAndGet();
                    })
                .store(rig.storeBehind(proxy))
                .source(source)
                .publishesTo(out)
                .maxInFlightBytes(2 * MEBIBYTE));
    List<String> payloads = Rig.payloads(100, 1);

    source.hand(payloads);

    committing.awaitSprung();
    Rig.await(() -> assertThat(queued.get() == 100 || waitsForMemory(consumer)).isTrue());
    assertThat(queued.get()).isLessThanOrEqualTo(16);
    committing.release();
    rig.awaitLedger(payloads);
    assertThat(rig.counted("retry")).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void oneMessageThatQueuesTooMuchIsRefusedEvenIfItsHandlerGoesOn(boolean publishing) {
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  Rig.BOOKING.handle(message, ctx);
                  try {
                    for (int i = 0; i < 33 && message.payload().equals("huge-1"); i++) {
                      queue(ctx, publishing, MEBIBYTE);
                    }
                  } catch (RuntimeException e) {
                    // What it has queued so far must not commit.
                  }
                })
            .source(source)
            .publishesTo(out));

    source.hand(List.of("a-1", "huge-1", "b-1"));

    Rig.await(() -> assertThat(source.unacknowledged()).isZero());
    assertThat(rig.ledger()).containsExactlyInAnyOrder("a-1", "b-1");
    assertThat(rig.deadLetters()).containsExactly("huge-1 permanent 1");
    assertThat(rig.query("select reason from backstop.message").get(0))
        .contains("33,554,432 bytes", "maxInFlightBytes", "ctx.connection()");
  }

  @Test
  void writesOnAnOpenConnectionAreSentAsTheyComeAndHaveNoLimit() {
    AtomicReference<String> sentMeanwhile = new AtomicReference<>();
    rig.execute("create sequence sent");
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  ctx.connection();
                  for (int i = 0; i < 34; i++) {
                    ctx.writeOnCommit(
                        "select nextval('sent'), ?::bytea is null", new byte[MEBIBYTE]);
                  }
                  sentMeanwhile.set(rig.query("select last_value from sent").get(0));
                  Rig.BOOKING.handle(message, ctx);
                })
            .source(source));

    source.hand(List.of("huge-1"));

    rig.awaitLedger("huge-1");
    assertThat(sentMeanwhile).hasValue("34");
  }

  @Test
  void manySmallHeadersCountForWhatTheyTakeInMemory() {
    CountDownLatch finish = new CountDownLatch(1);
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(rig.channel.address, "a-1".getBytes(UTF_8));
    for (int i = 0; i < 20_000; i++) {
      record.headers().add("h", new byte[1]);
    }
    BackstopConsumer consumer =
        rig.start(
            rig.consumer((message, ctx) -> Rig.await(finish))
                .handlerTimeout(Rig.PATIENCE)
                .maxInFlightBytes(MEBIBYTE));

    Channel.send(List.of(record));

    Rig.await(() -> assertThat(waitsForMemory(consumer)).isTrue());
    finish.countDown();
    Rig.await(() -> assertThat(waitsForMemory(consumer)).isFalse());
  }

  private void queue(HandlerContext ctx, boolean publishing, int bytes) {
    if (publishing) {
      ctx.publish(out, OutgoingMessage.of(new byte[bytes]));
    } else {
      ctx.writeOnCommit(MEASURE, new byte[bytes]);
    }
  }

  private static boolean waitsForMemory(BackstopConsumer consumer) {
    return consumer.health().detail().contains("maxInFlightBytes");
  }
}
