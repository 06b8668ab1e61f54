package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.BackstopException;
import dev.backstop.Ordering;
import dev.backstop.OutgoingMessage;
import dev.backstop.RetryPolicy;
import dev.backstop.WhenOvertaken;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Source;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Versions of one consumer that differ, side by side and one after the other. */
@Tag("lengthy")
class DeployTest {
  private Incident incident;
  private Rig rig;

  @AfterEach
  void close() {
    incident.close();
  }

  @ParameterizedTest
  @CsvSource({"KAFKA, DISCARD", "SQS_FIFO, REPLAY"})
  void aStartThatFailsChangesNothing(Broker broker, WhenOvertaken setting) {
    use(broker);
    try (var unused = incident.start()) {
      overtakeADeadLetter();
    }
    String before = storedSettings();
    Source missing =
        new Channel(broker, rig.channel.address.replaceFirst("-(\\d+(\\.fifo)?)$", "-missing-$1"))
            .source();

    assertThatThrownBy(
            () ->
                rig.start(
                    incident
                        .consumer()
                        .whenOvertaken(setting)
                        .retention(Duration.ofMillis(1))
                        .source(missing)))
        .isInstanceOf(BackstopException.class);

    assertThat(storedSettings()).isEqualTo(before);
    assertThat(rig.query("select 1 from backstop.inbox")).hasSize(2);
    assertThat(incident.letter("a").risks()).containsExactly(Risk.OVERTAKEN);
  }

  @ParameterizedTest
  @EnumSource(names = {"DISCARD", "REPLAY"})
  void aLooserSettingHoldsOnlyOnceTheLastCautiousInstanceHasLeft(WhenOvertaken setting) {
    use(Broker.SQS_FIFO);
    BackstopConsumer v1 = incident.start();
    overtakeADeadLetter();
    String cautious = storedSettings();

    rig.start(incident.consumer().whenOvertaken(setting).maxRedrives(50).ordering(Ordering.KEY));
    awaitHeartbeats();
    assertThat(storedSettings()).isEqualTo(cautious);
    assertThat(incident.letter("a").risks()).containsExactly(Risk.OVERTAKEN);

    v1.close();
    Rig.await(() -> assertThat(incident.triage.tally(ALL).risks()).isEmpty());
    assertThat(incident.count(ALL)).isEqualTo(setting == WhenOvertaken.DISCARD ? 0 : 1);
  }

  @Test
  void aCanarysShortRetentionForgetsNothingAndItsSettingsEndWithIt() {
    use(Broker.SQS_FIFO);
    incident.start();
    overtakeADeadLetter();
    String before = storedSettings();

    try (var unused =
        rig.start(incident.consumer().retention(Duration.ofMillis(1)).maxRedrives(1))) {
      awaitHeartbeats();
      assertThat(incident.letter("a").risks()).contains(Risk.STALE);
    }
    rig.send("a-2");
    rig.awaitIdle();

    assertThat(rig.ledger()).containsExactly("a-2");
    assertThat(storedSettings()).isEqualTo(before);
    assertThat(incident.letter("a").risks()).containsExactly(Risk.OVERTAKEN);
  }

  @Test
  void anInstanceThatHasJustComeThroughAnOutageWaitsForTheOthersBeforeItLoosensASetting() {
    use(Broker.SQS_FIFO);
    FaultProxy proxy = rig.proxy();
    rig.start(incident.consumer().store(rig.storeBehind(proxy)));
    overtakeADeadLetter();
    proxy.close();
    rig.execute("update backstop.instance set seen_at = now() - interval '5 minutes'");

    rig.start(incident.consumer().whenOvertaken(WhenOvertaken.REPLAY));
    assertThat(incident.letter("a").risks()).containsExactly(Risk.OVERTAKEN);

    rig.execute("update backstop.instance set steady_since = now() - interval '1 minute'");
    Rig.await(() -> assertThat(incident.letter("a").risks()).isEmpty());
  }

  @Test
  void aDeadLetterBlocksItsKeyWhileAnyInstanceSaysSo() {
    use(Broker.KAFKA);
    Channel other = new Channel(Broker.KAFKA);
    BackstopConsumer blocking =
        rig.start(incident.consumer().ordering(Ordering.KEY_BLOCKING).source(other.source()));
    incident.fault = Incident.only("a-1"::equals, Incident.BUG);
    incident.start();
    rig.send("a-1", "a-2");
    rig.awaitAcknowledged();
    rig.send("b-1");
    rig.awaitLedger("b-1");
    assertThat(rig.stored("parked")).containsExactly("a-2");

    blocking.close();

    rig.awaitLedger("b-1", "a-2");
  }

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void aDeadLetterThatWasStoredWithoutOrderIsOvertakenOnceOrderMatters(Broker broker) {
    use(broker);
    try (var unused = rig.start(incident.consumer().ordering(Ordering.NONE))) {
      incident.fail("a-1");
      assertThat(incident.letter("a").risks()).isEmpty();
    }
    incident.start();
    incident.fail("b-1");
    incident.fix();

    assertThat(incident.letter("a").risks()).containsExactly(Risk.OVERTAKEN);
    assertThat(incident.letter("b").verdict()).isEqualTo(Verdict.SAFE);
  }

  @Test
  void aDeadLetterThatAVersionWithoutOrderMayHavePassedIsOvertaken() {
    use(Broker.KAFKA);
    try (var unused = incident.start()) {
      incident.fail("a-1");
    }
    incident.fix();
    try (var unused = rig.start(incident.consumer().ordering(Ordering.NONE))) {
      rig.send("a-2");
      rig.awaitLedger("a-2");
    }
    incident.start();

    assertThat(incident.letter("a").risks()).containsExactly(Risk.OVERTAKEN);
  }

  @Test
  void orderIsRefusedWhileMessagesThatWereParkedWithoutItWait() {
    use(Broker.KAFKA);
    incident.fault = Incident.OUTAGE;
    RetryPolicy late = RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(1));
    try (var unused = rig.start(incident.consumer().ordering(Ordering.NONE).retry(late))) {
      rig.send("a-1");
      rig.awaitAcknowledged();
    }

    assertThatThrownBy(incident::start)
        .isInstanceOf(BackstopException.class)
        .hasMessageContainingAll("1 message", "NONE", "KEY");
  }

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_STANDARD"})
  void anInstanceRunsOnlyStoredMessagesFromWhatItReads(Broker broker) {
    use(broker);
    Channel refunds = new Channel(broker);
    List<String> payloads = Rig.payloads(20, 1);
    RetryPolicy late = RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(1));
    rig.start((message, ctx) -> ctx.writeOnCommit(Rig.BOOK, "payment-" + message.payload()));
    try (var unused =
        rig.start(rig.consumer(Incident.OUTAGE).source(refunds.source()).retry(late))) {
      refunds.send(payloads, Rig::keyOf);
      Rig.await(() -> assertThat(rig.stored("parked")).hasSize(20));
    }
    rig.execute(
        "update backstop.message set due_at = now(); update backstop.key set due_at = now()");
    awaitHeartbeats();

    assertThat(rig.ledger()).isEmpty();
    assertThat(incident.triage.status().get(0).unreadSources())
        .containsExactly(
            new ConsumerStatus.UnreadSource(refunds.address.replaceFirst(".*/", ""), 20, 0));
    rig.start(rig.consumer(Rig.BOOKING).source(refunds.source()));
    rig.awaitLedger(payloads);
  }

  @Test
  void aRedriveSkipsWhatNoInstanceReadsUnlessItWasImported() throws IOException {
    use(Broker.KAFKA);
    try (var unused = incident.start()) {
      incident.fail("a-1");
    }
    incident.fix();
    long plannedEarlier = incident.plan(RedriveOptions.defaults());
    rig.start(incident.consumer().source(new Channel(Broker.KAFKA).source()));

    assertThat(incident.skips()).isEqualTo(Map.of("unread", 1L));
    incident.operator.confirm(plannedEarlier, "try again");
    assertThat(Incident.outcome(incident.awaitEnd(plannedEarlier)))
        .isEqualTo("finished processed=0 failed=0 skipped=1 pending=0");

    String file = TransferTest.export(incident.triage);
    incident.operator.discard(ALL, "moving it");
    incident.operator.importFile(TransferTest.stream(file), "the topic was renamed");
    incident.operator.approve(ALL, Risk.IMPORTED, "ours");
    incident.operator.approve(ALL, Risk.OVERTAKEN, "nothing came after it");
    incident.redrive();
    rig.awaitLedger("a-1");
  }

  @Test
  void oneNameForTwoDestinationsIsRefused() {
    use(Broker.KAFKA);
    Destination here = topicOn(Servers.bootstrapServers());
    Destination there = topicOn(Servers.bootstrapServers().replace("127.0.0.1", "localhost"));
    assertThatThrownBy(() -> rig.start(incident.consumer().publishesTo(here, there)))
        .isInstanceOf(BackstopException.class)
        .hasMessageContainingAll("two destinations named", "name(...)");

    incident.fault = (message, ctx) -> ctx.publish(there, OutgoingMessage.of("booked"));
    rig.start(incident.consumer().publishesTo(here));
    incident.fail("a-1");
    assertThat(incident.letter("a").reason()).contains("is not a destination");
  }

  private Destination topicOn(String servers) {
    return KafkaDestination.builder().bootstrapServers(servers).topic(rig.channel.address).build();
  }

  private void use(Broker broker) {
    incident = new Incident(broker);
    rig = incident.rig;
  }

  private void overtakeADeadLetter() {
    incident.fail("a-1");
    incident.fix();
    rig.send("a-2");
    rig.awaitLedger("a-2");
    rig.awaitIdle();
  }

  private String storedSettings() {
    return rig.query(
            "select concat_ws(' ', ordering, when_overtaken, retention, replay_window, max_redrives) from backstop.consumer")
        .get(0);
  }

  /** Until every instance has had the time for its periodic work twice over. */
  private void awaitHeartbeats() {
    String now = rig.query("select now()").get(0);
    Rig.await(
        () ->
            assertThat(
                    rig.query(
                        "select 1 from backstop.instance where seen_at < cast(? as timestamptz) + interval '1.5 seconds'",
                        now))
                .isEmpty());
  }
}
