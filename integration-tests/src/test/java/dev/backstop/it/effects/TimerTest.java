package dev.backstop.it.effects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Outbox;
import dev.backstop.OutgoingMessage;
import dev.backstop.it.effects.Sink.Arrival;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Sender;
import dev.backstop.testkit.RecordingDestination;
import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A message with {@code notBefore} is sent when its time has come, and is no lag until then. */
@Tag("lengthy")
class TimerTest extends OutsideFixture {
  private final Instant tomorrow =
      Instant.now().plus(Duration.ofDays(1)).truncatedTo(ChronoUnit.SECONDS);

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void aHandlersTimerHoldsNoKeyAndSurvivesARestart(Broker broker) {
    use(Broker.SQS_FIFO);
    Sink sink = rig.closing(Sink.on(broker));
    ConsumerBuilder<String> consumer =
        rig.consumer(
                (message, ctx) -> {
                  OutgoingMessage later = OutgoingMessage.of("a-later").notBefore(tomorrow);
                  ctx.publish(
                      sink.destination,
                      later.withKey("a").withHeader(OutgoingMessage.ID_HEADER, "forwarded"));
                  ctx.publish(sink.destination, message("a-now"));
                })
            .publishesTo(sink.destination);
    BackstopConsumer first = rig.start(consumer);

    rig.send("a-1");
    assertThat(sink.await(1)).extracting(Arrival::payload).containsExactly("a-now");
    Rig.await(() -> assertThat(gauges()).containsExactly(1.0, 0.0, 0.0));
    assertThat(status(rig.name).outboxPending()).isZero();
    assertThat(status(rig.name).timers())
        .containsExactly(new ConsumerStatus.Timers(sink.destination.name(), 1, tomorrow, tomorrow));

    first.close();
    rig.execute("update backstop.timer set due_at = clock_timestamp() + interval '1 second'");
    long due =
        Long.parseLong(
            rig.query("select floor(1000 * extract(epoch from due_at)) from backstop.timer")
                .get(0));
    rig.start(consumer);
    Arrival timer = sink.await(2).get(1);
    assertThat(timer.payload()).isEqualTo("a-later");
    assertThat(timer.key()).isEqualTo("a");
    assertThat(timer.timestamp()).isGreaterThanOrEqualTo(due);
  }

  @Test
  void timersLeaveInTheOrderOfTheirTimesAndAnyPastTimeIsDueAtOnce() throws SQLException {
    use(Broker.SQS_FIFO);
    Outbox outbox = start(recorded);
    Instant past = Instant.now().minusSeconds(60);

    commit(
        outbox,
        recorded,
        message("a-last").notBefore(Instant.parse("9999-12-31T23:59:59.999999999Z")),
        message("a-2").notBefore(past),
        message("a-3").notBefore(past),
        message("a-1").notBefore(Instant.MIN));

    awaitRecorded("a-1", "a-2", "a-3");
    assertThat(status(NAME).timerCount()).isOne();
    assertThatThrownBy(() -> message("a").notBefore(Instant.MAX))
        .hasMessageContaining("after the year 9999");
  }

  @Test
  void lagCountsFromWhenATimerFellDueOrElseWasStored() throws SQLException {
    use(Broker.SQS_FIFO);
    rig.closing(outbox(recorded).build()).start().close();
    // Another instance has the lease and does nothing, so the timers stay where they are.
    rig.execute(
        "insert into backstop.relay select id, ?, gen_random_uuid(), 'infinity' from backstop.consumer",
        recorded.name());
    Outbox outbox = start(failing(recorded));

    commit(outbox, recorded, message("a-1").notBefore(Instant.EPOCH));
    assertThat(status(NAME).outboxPending()).isOne();
    assertThat(status(NAME).outboxLag()).isLessThan(Duration.ofMinutes(10));

    rig.execute(
        "update backstop.timer set stored_at = now() - interval '9 days', due_at = now() - interval '1 hour'");
    assertThat(status(NAME).outboxLag().toHours()).isOne();
    Rig.await(() -> assertThat(gauge("backstop.outbox.lag")).isBetween(3600.0, 7200.0));

    rig.execute("delete from backstop.relay");
    Rig.await(() -> assertThat(outbox.health().detail()).contains("the broker is down"));
    assertThat(outbox.health().ready()).isTrue();
    assertThat(rig.query("select id from backstop.timer")).isEmpty();
    assertThat(status(NAME).outboxLag().toHours()).isOne();
  }

  @Test
  void anotherMessageWaitsBehindFewOfTheTimersThatFallDueTogether() throws SQLException {
    use(Broker.SQS_FIFO);
    AtomicBoolean first = new AtomicBoolean(true);
    Outbox[] outbox = new Outbox[1];
    outbox[0] =
        start(
            through(
                recorded,
                (messages, real) -> {
                  if (first.getAndSet(false)) {
                    commit(outbox[0], recorded, message("other"));
                  }
                  return real.send(messages);
                }));
    rig.execute(
        """
        insert into backstop.timer (consumer_id, destination, due_at, inbox_hash, message_id, key_digest, payload, headers)
        select id, ?, now() + interval '1 day', gen_random_uuid(), gen_random_uuid(), 0, convert_to(n::text, 'UTF8'), ''
        from backstop.consumer, generate_series(1, 5000) n order by n""",
        recorded.name());
    Rig.await(() -> assertThat(gauges()).containsExactly(5000.0, 0.0, 0.0));

    rig.execute("update backstop.timer set due_at = now()");

    Rig.await(() -> assertThat(recorded.messages()).hasSize(5001));
    assertThat(recordedPayloads().indexOf("other")).isLessThanOrEqualTo(1000);
    assertThat(recordedPayloads())
        .filteredOn(payload -> !payload.equals("other"))
        .isEqualTo(IntStream.rangeClosed(1, 5000).mapToObj(Integer::toString).toList());
  }

  @Test
  void largeTimersAreMovedAFewAtATime() throws SQLException {
    use(Broker.SQS_FIFO);
    List<Integer> leftAtEachSend = new CopyOnWriteArrayList<>();
    Outbox outbox =
        start(
            through(
                recorded,
                (messages, real) -> {
                  leftAtEachSend.add(rig.query("select id from backstop.timer").size());
                  return real.send(messages);
                }));
    OutgoingMessage large = OutgoingMessage.of(new byte[5 << 20]).notBefore(Instant.EPOCH);

    commit(outbox, recorded, large, large, large);

    Rig.await(() -> assertThat(recorded.messages().size()).isEqualTo(3));
    assertThat(leftAtEachSend).containsExactly(1, 0);
  }

  @Test
  void timersOutlastARenameAndAnUndeclaredDestinationAndBarRetiring() throws SQLException {
    use(Broker.SQS_FIFO);
    Outbox first = start(recorded);
    commit(first, recorded, message("a-1").notBefore(tomorrow));
    first.close();
    Operator operator = rig.store.triage().as("on-call");

    assertThatThrownBy(() -> operator.retire(NAME, "unused")).hasMessageContaining("1 timer");
    operator.rename(NAME, "store", "new team");
    assertThatThrownBy(() -> start(recorded)).hasMessageContaining("renamed to store");
    rig.execute("update backstop.timer set due_at = now()");
    RecordingDestination other = new RecordingDestination("other");
    Outbox.Builder renamed = Outbox.builder("store").store(rig.store).meterRegistry(rig.meters);
    try (Outbox without = renamed.publishesTo(other).build().start()) {
      commit(without, other, message("b-1").notBefore(Instant.EPOCH));
      Rig.await(() -> assertThat(other.messages()).hasSize(1));
    }
    assertThat(status("store").outboxPending()).isOne();

    rig.closing(renamed.publishesTo(recorded).build()).start();
    awaitRecorded("a-1");
  }

  @Test
  void erasingAConflictKeepsTheTimerOfTheMessageThatWasApplied() {
    use(Broker.SQS_FIFO);
    rig.start(
        rig.consumer(
                (message, ctx) ->
                    ctx.publish(recorded, message(message.payload()).notBefore(tomorrow)))
            .idempotencyKey(message -> "the same")
            .publishesTo(recorded));
    rig.send("a-1", "a-2");
    awaitDead("a-2 conflict unsafe");

    rig.store.triage().as("on-call").erase(Filter.all().consumer(rig.name), "asked for");

    awaitDead();
    assertThat(rig.query("select encode(payload, 'escape') from backstop.timer"))
        .containsExactly("a-1");
  }

  /** Timers, pending and lag. */
  private List<Double> gauges() {
    return List.of(
        gauge("backstop.outbox.timers"),
        gauge("backstop.outbox.pending"),
        gauge("backstop.outbox.lag"));
  }

  private interface Sending {
    List<Sender.Receipt> send(List<OutgoingMessage> messages, Sender real) throws SQLException;
  }

  private static Destination failing(Destination real) {
    Sender.Receipt down = new Sender.Receipt(Sender.Status.FAILED, "the broker is down");
    return through(real, (messages, unused) -> messages.stream().map(it -> down).toList());
  }

  private static Destination through(Destination real, Sending sending) {
    return new Destination() {
      @Override
      public String name() {
        return real.name();
      }

      @Override
      public Sender open() {
        return new Intercepted(real.open(), sending);
      }
    };
  }

  private record Intercepted(Sender real, Sending sending) implements Sender {
    @Override
    public Optional<String> objection(OutgoingMessage message) {
      return real.objection(message);
    }

    @Override
    public List<Receipt> send(List<OutgoingMessage> messages) {
      try {
        return sending.send(messages, real);
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public void close() {
      real.close();
    }
  }
}
