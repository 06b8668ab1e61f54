package dev.backstop.it.replay;

import static dev.backstop.it.support.Rig.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.Dependency;
import dev.backstop.Message;
import dev.backstop.OutgoingMessage;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.it.effects.Endpoint;
import dev.backstop.it.effects.Sink;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.ReprocessRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Finished messages are applied once more, in order, with no effect repeated outside. */
class ReprocessTest extends ReplayFixture {
  private final Dependency bank = Dependency.builder("bank").tries(1).build();

  @Test
  void eachMessageRunsOnceMoreForEachOrderWithItsKeysAndItsRecordedSteps() {
    on(Broker.KAFKA);
    Sink sink = rig.closing(Sink.on(Broker.KAFKA));
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  String payload = message.payload();
                  String receipt =
                      ctx.callAtMostOnce(
                          bank,
                          "charge",
                          String.class,
                          key -> receiver.post("charge " + payload, key));
                  ctx.run(bank, "sync", key -> receiver.post("sync " + payload, key));
                  ctx.writeOnCommit(
                      Rig.BOOK, payload + (ctx.reprocessing() ? " again, with " + receipt : ""));
                  ctx.publish(sink.destination, OutgoingMessage.of(payload).withKey("k"));
                })
            .reprocessable()
            .publishesTo(sink.destination));
    rig.send("a-1", "a-2", "a-1", "b-1");
    rig.awaitIdle();
    sink.await(3);

    Redrive all = reprocess(ReprocessRequest.of(rig.name, began));
    assertThat(rig.query("select 1 from backstop.outbox")).isEmpty();
    Redrive one = reprocess(ReprocessRequest.of(rig.name, began).withKey("b").withPublishing());

    assertThat(List.of(all.state(), all.total(), all.processed(), one.total()))
        .containsExactly(Redrive.State.FINISHED, 4L, 4L, 1L);
    rig.awaitLedger(
        "a-1",
        "a-2",
        "a-1 again, with receipt for charge a-1",
        "a-2 again, with receipt for charge a-2",
        "b-1",
        "b-1 again, with receipt for charge b-1",
        "b-1 again, with receipt for charge b-1");
    assertThat(receiver.bodies()).filteredOn(body -> body.startsWith("charge")).hasSize(3);
    assertThat(receiver.requests)
        .filteredOn(request -> request.body().equals("sync b-1"))
        .hasSize(3)
        .extracting(Endpoint.Request::key)
        .containsOnly(
            receiver.requests.stream()
                .filter(request -> request.body().equals("sync b-1"))
                .findFirst()
                .orElseThrow()
                .key());
    assertThat(sink.await(4)).hasSize(4).last().extracting(Sink.Arrival::payload).isEqualTo("b-1");
    assertThat(sink.read()).extracting(Sink.Arrival::id).doesNotHaveDuplicates();
    assertThat(rig.counted("done")).isEqualTo(3);
  }

  @Test
  void aMessageThatFirstFailedInItsDecoderKeepsTheKeysOfItsCalls() {
    on(Broker.KAFKA);
    AtomicInteger decodings = new AtomicInteger();
    Decoder<String> decoder =
        bytes ->
            switch (decodings.incrementAndGet()) {
              case 1 -> throw new IllegalArgumentException("unknown format");
              case 2 -> throw new TransientException("try again");
              default -> new String(bytes, UTF_8);
            };
    rig.start(
        rig.consumer(
                decoder, (message, ctx) -> ctx.run(bank, "sync", key -> receiver.post("sync", key)))
            .idempotencyKey(Message::payload)
            .reprocessable());
    rig.send("a-1");
    awaitDeadLetters(1);
    operator.markFixed(Filter.all(), "the format is known now");
    awaitEnd(
        operator
            .confirm(
                operator.plan(Filter.all(), RedriveOptions.defaults()).id().orElseThrow(), "fixed")
            .id());
    rig.awaitIdle();

    reprocess(ReprocessRequest.of(rig.name, began));

    assertThat(receiver.requests)
        .hasSize(2)
        .extracting(Endpoint.Request::key)
        .containsOnly(receiver.requests.get(0).key());
  }

  @Test
  void editedDiscardedErasedAndDeadMessagesStaySoAndANewStepIsRefused() {
    on(Broker.KAFKA);
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  String payload = message.payload();
                  if (!ctx.reprocessing() && payload.endsWith("bad")) {
                    BROKEN.handle(message, ctx);
                  } else if (ctx.reprocessing() && payload.endsWith("charges")) {
                    try {
                      ctx.runAtMostOnce(bank, "charge", key -> receiver.post(payload, key));
                    } catch (RuntimeException swallowed) {
                      // It fails all the same.
                    }
                  }
                  ctx.writeOnCommit(Rig.BOOK, payload);
                })
            .idempotencyKey(message -> Rig.keyOf(message.payload()))
            .reprocessable());
    rig.send("edited-bad", "edited-bad", "discarded-bad", "erased-bad", "dead-bad", "new-charges");
    awaitDeadLetters(4);
    rig.awaitIdle();
    operator.discard(Filter.all().key("discarded"), "not wanted");
    operator.erase(Filter.all().key("erased"), "asked for");
    operator.edit(
        triage.list(Filter.all().key("edited"), 0, 1).items().get(0).id(),
        "edited-good".getBytes(UTF_8),
        "typo");
    awaitEnd(
        operator
            .confirm(
                operator.plan(Filter.all(), RedriveOptions.defaults()).id().orElseThrow(), "edited")
            .id());

    Redrive done =
        awaitEnd(
            orderReprocess(
                ReprocessRequest.of(rig.name, began), RedriveOptions.defaults().canary(0)));

    assertThat(rig.ledger()).containsExactly("new-charges", "edited-good", "edited-good");
    assertThat(List.of(done.processed(), done.failed(), done.skipped()))
        .containsExactly(1L, 1L, 4L);
    assertThat(unprocessed(done.id()))
        .hasSize(4)
        .anyMatch(line -> line.matches("failed: .*UnrecordedStepException.*"))
        .contains(
            "skipped: it was discarded or erased",
            "skipped: it is a dead letter, which only a redrive runs");
    assertThat(receiver.requests).isEmpty();
    assertThat(rig.stored("dead")).containsExactly("dead-bad");
  }

  @Test
  void aCopyOfAMessageFromBeforeTheRangeIsLeftAndAFailingCanaryStopsTheRest() {
    on(Broker.KAFKA);
    AtomicBoolean broken = new AtomicBoolean();
    rig.start(
        rig.consumer((message, ctx) -> (broken.get() ? BROKEN : Rig.BOOKING).handle(message, ctx))
            .reprocessable());
    rig.send("a-1", "a-2");
    rig.awaitIdle();
    Instant since = Instant.now().plusMillis(2);
    await(() -> assertThat(Instant.now()).isAfter(since.plusMillis(2)));
    rig.send("a-1");
    rig.awaitIdle();

    assertThat(reprocess(ReprocessRequest.of(rig.name, since)).skipped()).isEqualTo(1);
    assertThat(rig.ledger()).containsExactly("a-1", "a-2");

    rig.send(Rig.payloads(5, 10));
    rig.awaitIdle();
    broken.set(true);
    Redrive stopped = reprocess(ReprocessRequest.of(rig.name, began));
    assertThat(stopped.stoppedBecause()).endsWith("in the canary failed");
    assertThat(stopped.failed()).isBetween(1L, 10L);
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void aCopyDoesNotPutItsKeyBackThoughALaggingConsumerAppliedItsOriginalWithinTheRange() {
    on(Broker.KAFKA);
    sendAt(began.minusSeconds(60), "a-1");
    sendAt(began, "a-2");
    sendAt(began, "a-1");
    rig.start(rig.consumer(Rig.BOOKING).reprocessable());
    rig.awaitIdle();

    reprocess(ReprocessRequest.of(rig.name, began.minusSeconds(30)));

    assertThat(rig.ledger()).containsExactly("a-1", "a-2", "a-2");
  }

  @Test
  void aKeyThatHasMovedBetweenPartitionsEndsOnItsNewestMessage() {
    on(Broker.KAFKA);
    rig.start(rig.consumer(Rig.BOOKING).reprocessable());
    for (int number = 0; number < 3; number++) {
      Channel.send(
          List.of(
              new ProducerRecord<>(
                  rig.channel.address,
                  (number + 2) % 3,
                  began.toEpochMilli() + number,
                  "a".getBytes(UTF_8),
                  ("a-" + number).getBytes(UTF_8))));
      rig.awaitIdle();
    }

    reprocess(ReprocessRequest.of(rig.name, began));

    assertThat(rig.ledger()).containsExactly("a-0", "a-1", "a-2", "a-0", "a-1", "a-2");
  }

  @Test
  void anInstanceOfTheFirstReleaseEndsItAndFindsNoneOfItsMessages() throws InterruptedException {
    on(Broker.KAFKA);
    CountDownLatch failing = new CountDownLatch(1);
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  if (ctx.reprocessing()) {
                    failing.countDown();
                    throw new TransientException("later");
                  }
                })
            .reprocessable()
            .retry(RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(1))));
    rig.send("a-1", "a-2");
    rig.awaitIdle();
    long id = orderReprocess(ReprocessRequest.of(rig.name, began), RedriveOptions.defaults());
    await(failing);
    assertRefused(() -> reprocess(ReprocessRequest.of(rig.name, began)), "is under way");

    rig.execute(
        "insert into backstop.instance (id, consumer_id, name) select gen_random_uuid(), id, 'old' from backstop.consumer");

    assertThat(rig.stored("parked")).isEmpty();
    assertThat(awaitEnd(id).stoppedBecause()).contains("0.1.0");
    assertRefused(() -> reprocess(ReprocessRequest.of(rig.name, began)), "runs Backstop 0.1.0");
  }

  @Test
  @Tag("lengthy")
  void aCorrectedTaxReachesEveryRowUnderLiveTrafficAndAKill() throws Exception {
    on(Broker.KAFKA);
    rig.execute(
        "create table tax (payload text primary key, percent int, again int); create table latest (key text primary key, number int)");
    rig.execute(
        "create table published (id uuid); create function note() returns trigger language plpgsql as $$ begin insert into published values (new.message_id); return null; end $$;"
            + "create trigger note after insert on backstop.outbox for each row execute function note()");
    int keys = 200;
    List<String> day = Rig.payloads(keys, 100);
    Doomed.prepare();
    try (BackstopConsumer unused =
        rig.start(Doomed.taxing(rig.withoutHandler(Decoder.text()), receiver.uri, 2))) {
      rig.send(day);
      rig.awaitIdle();
    }
    Process doomed = Doomed.start(rig, "tax", receiver);
    AtomicBoolean live = new AtomicBoolean(true);
    AtomicInteger rounds = new AtomicInteger(100);
    // Half the keys stay busy, so that there is never a moment in which none has a new message.
    CompletableFuture<Void> traffic =
        CompletableFuture.runAsync(
            () -> {
              while (live.get()) {
                int number = rounds.getAndIncrement();
                rig.send(
                    IntStream.range(0, keys / 2)
                        .mapToObj(key -> "k" + key + "-" + number)
                        .toList());
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(500));
              }
            });
    try {
      await(() -> assertThat(triage.possibleReplays(rig.name)).contains(Redrive.Kind.REPROCESS));
      long id = orderReprocess(ReprocessRequest.of(rig.name, began), RedriveOptions.defaults());
      await(() -> assertThat(triage.redrive(id).processed()).isGreaterThan(2000));
      doomed.destroyForcibly().waitFor();
      assertThat(triage.redrive(id).state()).isEqualTo(Redrive.State.RUNNING);
      rig.start(Doomed.taxing(rig.withoutHandler(Decoder.text()), receiver.uri, 20));

      Redrive done = awaitEnd(id);
      live.set(false);
      traffic.join();
      rig.awaitIdle();

      assertThat(List.of(done.state(), done.failed(), done.skipped()))
          .containsExactly(Redrive.State.FINISHED, 0L, 0L);
    } finally {
      live.set(false);
      doomed.destroyForcibly();
    }
    long sent = day.size() + (rounds.get() - 100L) * keys / 2;
    assertThat(rig.query("select count(*) from tax where percent = 20 and again <= 1"))
        .containsExactly(Long.toString(sent));
    assertThat(
            rig.query(
                "select number || ' ' || count(*) from latest group by number order by number"))
        .containsExactly("99 100", (rounds.get() - 1) + " 100");
    assertThat(receiver.bodies()).hasSize(keys).doesNotHaveDuplicates();
    assertThat(rig.query("select count(*) from published"))
        .as("only first deliveries have published")
        .containsExactly(Long.toString(sent));
  }
}
