package dev.backstop.it.effects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.MessageHandler;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.it.effects.Sink.Arrival;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Sender;
import dev.backstop.triage.SetAside;
import dev.backstop.triage.Triage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A message is published if and only if its handler commits. */
class OutboxTest extends EffectsFixture {
  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void exactlyTheCommittedMessagesArriveInOrderPerKey(Broker broker) {
    use(broker);
    Sink sink = rig.closing(Sink.on(broker));
    List<String> payloads = Rig.payloads(5, 8);
    rig.send(payloads);
    rig.send("k0-0", "bad-1", "refused-1");

    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  String payload = message.payload();
                  publishing(sink.destination).handle(message, ctx);
                  if (payload.startsWith("k1")) {
                    ctx.connection();
                  }
                  if (payload.equals("bad-1")) {
                    throw new PermanentException("bad");
                  } else if (payload.equals("refused-1")) {
                    ctx.writeOnCommit(Rig.BOOK, (Object) null);
                  } else if (payload.endsWith("-3") && ctx.attempt() == 1) {
                    throw new TransientException("not yet");
                  }
                })
            .publishesTo(sink.destination));

    rig.awaitIdle();
    awaitEmptyOutbox();
    List<Arrival> arrivals = sink.await(payloads.size());
    assertThat(byKey(arrivals))
        .isEqualTo(payloads.stream().collect(Collectors.groupingBy(Rig::keyOf)));
    assertThat(arrivals).extracting(Arrival::id).doesNotHaveDuplicates();
    assertThat(rig.meters.get("backstop.outbox.sent").counter().count()).isEqualTo(payloads.size());
  }

  @Test
  void aFailingKeyHoldsOnlyItselfAndIsSentAgainWithTheSameIdAfterARestart() {
    use(Broker.SQS_FIFO);
    Sink sink = rig.closing(Sink.on(Broker.KAFKA));
    Destination faulty = losingAnswersFor("stuck", sink.destination);
    BackstopConsumer first = rig.start(rig.consumer(publishing(faulty)).publishesTo(faulty));
    rig.send("stuck-1");
    Rig.await(
        () -> assertThat(rig.query("select reason from backstop.outbox")).contains("no answer"));

    // More than the relay reads at once.
    rig.send("stuck-many");
    Rig.await(() -> assertThat(rig.query("select id from backstop.outbox")).hasSize(601));
    rig.send("free-1");
    Rig.await(() -> assertThat(byKey(sink.read())).containsKey("free"));
    assertThat(byKey(sink.read()).get("stuck")).containsOnly("stuck-1");
    Rig.await(() -> assertThat(gauge("backstop.outbox.pending")).isEqualTo(601));
    assertThat(gauge("backstop.outbox.lag")).isPositive();

    first.close();
    rig.start(rig.consumer(Rig.BOOKING).publishesTo(sink.destination));
    awaitEmptyOutbox();
    Rig.await(() -> assertThat(sink.read().stream().map(Arrival::id).distinct()).hasSize(602));
    assertThat(sink.read())
        .filteredOn(arrival -> arrival.payload().equals("stuck-1"))
        .hasSizeGreaterThan(1)
        .extracting(Arrival::id)
        .satisfies(ids -> assertThat(Set.copyOf(ids)).hasSize(1));
  }

  @Test
  void oneInstanceRelaysAndAnotherTakesOverWhenItStops() {
    use(Broker.SQS_STANDARD);
    Sink sink = rig.closing(Sink.on(Broker.SQS_STANDARD));
    ConsumerBuilder<String> consumer =
        rig.consumer(publishing(sink.destination)).publishesTo(sink.destination);
    BackstopConsumer first = rig.start(consumer);
    Rig.await(() -> assertThat(relayLeases()).hasSize(1));
    List<String> firstLease = relayLeases();
    rig.start(consumer);

    rig.send(Rig.payloads(30, 1));
    rig.awaitIdle();
    awaitEmptyOutbox();
    assertThat(sink.await(30)).extracting(Arrival::payload).doesNotHaveDuplicates();
    assertThat(relayLeases()).isEqualTo(firstLease);

    first.close();
    assertThat(relayLeases()).isNotEqualTo(firstLease);
    rig.send("late-1");
    assertThat(sink.await(31).get(30).payload()).isEqualTo("late-1");
  }

  @Test
  void whatCanNeverBeSentIsRefusedInTheHandlerOrSetAsideForAPerson() {
    use(Broker.SQS_FIFO);
    Sink sink = rig.closing(Sink.refusingOver(2_000));
    Destination undeclared = Sink.on(Broker.SQS_STANDARD).destination;
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  switch (message.payload()) {
                    case "a-undeclared" -> ctx.publish(undeclared, OutgoingMessage.of("x"));
                    case "a-huge" ->
                        ctx.publish(sink.destination, OutgoingMessage.of(new byte[2 << 20]));
                    case "a-large" ->
                        ctx.publish(
                            sink.destination,
                            OutgoingMessage.of(Sink.incompressible(9_000)).withKey("a"));
                    default -> publishing(sink.destination).handle(message, ctx);
                  }
                })
            .publishesTo(sink.destination));

    rig.send("a-large", "a-1", "b-1", "a-undeclared", "a-huge");

    awaitDead("a-undeclared unexpected needs-fix", "a-huge permanent needs-fix");
    assertThat(column("reason", "a-undeclared")).contains(undeclared.name(), "publishesTo");
    assertThat(column("reason", "a-huge")).contains("can never accept");
    assertThat(sink.await(2)).extracting(Arrival::payload).containsExactlyInAnyOrder("a-1", "b-1");
    Rig.await(() -> assertThat(gauge("backstop.outbox.set.aside")).isOne());
    Triage triage = rig.store.triage();
    SetAside refused = triage.setAside(rig.name, 0, 10).items().get(0);
    assertThat(refused.reason()).contains("RecordTooLarge");

    triage.as("on-call").retrySetAside(refused.id(), "once more");
    Rig.await(
        () ->
            assertThat(
                    rig.query(
                        "select failures from backstop.outbox where set_aside_at is not null"))
                .containsExactly("2"));
    triage.as("on-call").dropSetAside(refused.id(), "nobody needs it");
    awaitEmptyOutbox();
  }

  /** Publishes the payload under its key, as a handler that forwards an id it received would. */
  private static MessageHandler<String> publishing(Destination destination) {
    return (message, ctx) -> {
      String payload = message.payload();
      for (int i = 0; i < (payload.endsWith("many") ? 600 : 1); i++) {
        ctx.publish(
            destination,
            OutgoingMessage.of(payload)
                .withKey(Rig.keyOf(payload))
                .withHeader(OutgoingMessage.ID_HEADER, "forwarded"));
      }
    };
  }

  /** The first message of the key reaches the broker in each send, but is reported as failed. */
  private static Destination losingAnswersFor(String key, Destination real) {
    return new Destination() {
      @Override
      public String name() {
        return real.name();
      }

      @Override
      public Sender open() {
        return new LosingAnswers(key.getBytes(UTF_8), real.open());
      }
    };
  }

  private record LosingAnswers(byte[] key, Sender real) implements Sender {
    @Override
    public Optional<String> objection(OutgoingMessage message) {
      return real.objection(message);
    }

    @Override
    public List<Receipt> send(List<OutgoingMessage> messages) {
      List<Receipt> receipts = new ArrayList<>();
      boolean failed = false;
      for (OutgoingMessage message : messages) {
        boolean affected = Arrays.equals(message.key(), key);
        Receipt receipt = affected && failed ? null : real.send(List.of(message)).get(0);
        receipts.add(affected ? new Receipt(Status.FAILED, "no answer") : receipt);
        failed |= affected;
      }
      return receipts;
    }

    @Override
    public void close() {
      real.close();
    }
  }

  private static Map<String, List<String>> byKey(List<Arrival> arrivals) {
    return arrivals.stream()
        .collect(
            Collectors.groupingBy(
                Arrival::key, Collectors.mapping(Arrival::payload, Collectors.toList())));
  }

  private List<String> relayLeases() {
    return rig.query("select lease from backstop.relay");
  }

  private void awaitEmptyOutbox() {
    Rig.await(() -> assertThat(rig.query("select id from backstop.outbox")).isEmpty());
  }
}
