package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static dev.backstop.it.triage.Incident.BUG;
import static dev.backstop.it.triage.Incident.NO_FAULT;
import static dev.backstop.it.triage.Incident.OUTAGE;
import static dev.backstop.it.triage.Incident.assertFails;
import static dev.backstop.it.triage.Incident.only;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.FailureKind;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.RetryPolicy;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.Action;
import dev.backstop.triage.AuditEntry;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Found;
import dev.backstop.triage.Found.State;
import dev.backstop.triage.Imported;
import dev.backstop.triage.ParkedCause;
import dev.backstop.triage.ParkedMessage;
import dev.backstop.triage.ParkedMessage.WaitsFor;
import dev.backstop.triage.ParkedTally;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Search;
import dev.backstop.triage.TriageException.Problem;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeing, finding and steering messages that wait, beside the instance that holds them. */
class ParkedMessagesTest {
  private static final RetryPolicy HOURLY =
      RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(1));

  private Incident incident;
  private Rig rig;

  private void use(Broker broker) {
    incident = new Incident(broker);
    rig = incident.rig;
    incident.fault = only(payload -> payload.endsWith("-0"), OUTAGE);
  }

  @AfterEach
  void close() {
    incident.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void aFailingMessageIsFoundWithThoseBehindItAndARetryKeepsTheirOrder(Broker broker) {
    use(broker);
    rig.start(incident.consumer().retry(HOURLY));
    List<ParkedMessage> waiting = park("a-0", "a-1", "a-2");

    assertThat(waiting)
        .extracting(ParkedMessage::waitsFor, ParkedMessage::heldBehind)
        .containsExactly(
            tuple(WaitsFor.RETRY, 2),
            tuple(WaitsFor.EARLIER_MESSAGE, 0),
            tuple(WaitsFor.EARLIER_MESSAGE, 0));
    assertThat(waiting.get(0).nextTryAt()).isAfter(Instant.now().plusSeconds(600));
    assertThat(waiting.get(2).behind()).hasValue(waiting.get(0).id());
    assertThat(incident.triage.tallyParked(ALL).causes())
        .extracting(ParkedCause::count, ParkedCause::heldBehind, ParkedCause::exampleReason)
        .containsExactly(tuple(1L, 2L, "the bank is down"));
    assertThat(find("a-2").parked())
        .extracting(ParkedMessage::id)
        .containsExactly(waiting.get(2).id());
    assertThat(find(new Search.ByKey("a".getBytes(UTF_8))).parked()).hasSize(3);
    assertThat(find(new Search.ByOrigin(waiting.get(1).origin())).parked())
        .extracting(ParkedMessage::id)
        .containsExactly(waiting.get(1).id());

    incident.fault = NO_FAULT;
    assertThat(incident.operator.retry(ALL.id(waiting.get(2).id()), "it may not pass")).isZero();
    assertThat(incident.operator.retry(ALL.key("a"), "fixed")).isOne();

    rig.awaitLedger("a-0", "a-1", "a-2");
    assertThat(find("a-2").state()).isEqualTo(State.DONE);
    assertThat(find("a-3").state()).isEqualTo(State.UNKNOWN);
    assertThat(find("a-3").explanation()).contains("14d", "retention");
    assertThat(incident.audit()).extracting(AuditEntry::action).containsExactly(Action.RETRY);
  }

  @Test
  void whatIsGivenUpHoldsItsIdentityAndARedriveAppliesItOnce() {
    use(Broker.KAFKA);
    rig.start(incident.consumer().retry(HOURLY));
    park("a-0", "a-1", "b-0", "b-1");
    ParkedTally shown = incident.triage.tallyParked(ALL.key("a"));
    park("a-2");

    assertFails(
        Problem.REFUSED,
        "no longer those that were shown",
        () -> incident.operator.onlyIfUnchanged(shown.fingerprint()).giveUp(ALL.key("a"), "stuck"));
    assertThat(incident.operator.giveUp(shown.filter(), "stuck")).isEqualTo(2);

    rig.awaitLedger("a-2");
    assertThat(rig.deadLetters()).containsExactly("a-0 transient 1", "a-1 transient 0");
    assertThat(incident.skips()).containsEntry("overtaken", 2L);
    assertThat(find("a-1").state()).isEqualTo(State.DEAD);

    incident.fault = NO_FAULT;
    rig.send("a-0", "a-1");
    Rig.await(() -> assertThat(rig.stored("parked")).containsExactly("b-0", "b-1"));
    incident.operator.approve(ALL, Risk.OVERTAKEN, "order does not matter");
    incident.redrive();
    incident.operator.retry(ALL, "fixed");
    rig.awaitIdle();
    assertThat(rig.ledger()).containsExactlyInAnyOrder("a-0", "a-1", "a-2", "b-0", "b-1");
    assertThat(incident.count(ALL)).isZero();
  }

  @Test
  void givingUpWaitsForARunningAttemptAndLeavesItsSuccessAlone() throws Exception {
    use(Broker.KAFKA);
    rig.start(incident.consumer().retry(HOURLY));
    park("a-0", "b-0");
    CountDownLatch finish = runUntilReleased("a");

    CompletableFuture<Long> givingUp =
        CompletableFuture.supplyAsync(() -> incident.operator.giveUp(ALL, "stuck"));
    Rig.await(() -> assertThat(rig.stored("dead")).contains("b-0"));
    assertThat(rig.stored("parked")).containsExactly("a-0");
    finish.countDown();

    assertThat(givingUp.get()).isOne();
    assertThat(rig.ledger()).containsExactly("a-0");
    assertThat(rig.stored("dead")).containsExactly("b-0");
  }

  @Test
  void anInstanceWhoseLeaseHasExpiredCannotApplyWhatWasErased() throws Exception {
    use(Broker.KAFKA);
    rig.start(incident.consumer().retry(HOURLY).lease(Duration.ofMinutes(30)));
    park("a-0");
    CountDownLatch finish = runUntilReleased("a");
    incident.operator.pause(rig.name, "so that nobody takes the lease over");
    Rig.await(
        () ->
            assertThat(incident.triage.status().get(0).instances().get(0).pausedBecause())
                .isNotNull());
    rig.execute("update backstop.key set due_at = now() - interval '1 second'");

    assertThat(incident.operator.eraseParked(ALL, "asked to")).isOne();
    finish.countDown();
    incident.operator.resume(rig.name, "done");
    rig.send("a-1");

    rig.awaitIdle();
    assertThat(rig.ledger()).containsExactly("a-1");
    assertThat(find("a-0").state()).isEqualTo(State.DISCARDED);
  }

  @Test
  void erasingAKeyRefusesToLeaveItsParkedMessagesAndThenTakesThemAll() throws IOException {
    use(Broker.KAFKA);
    rig.start(incident.consumer().retry(HOURLY));
    MessageHandler<String> outage = incident.fault;
    incident.fault = BUG;
    incident.fail("a-dead");
    incident.fault = outage;
    park("a-0", "a-1");
    Filter key = ALL.key("a");
    ByteArrayOutputStream export = new ByteArrayOutputStream();
    assertThat(incident.triage.exportParked(key, export)).isEqualTo(2);

    assertFails(
        Problem.REFUSED, "parked messages match", () -> incident.operator.erase(key, "asked to"));
    assertThat(incident.operator.erase(ALL.kind(FailureKind.TRANSIENT), "by kind")).isZero();
    assertThat(incident.count(ALL)).isOne();
    assertThat(incident.operator.eraseParked(key, "asked to")).isEqualTo(2);
    assertThat(incident.operator.erase(key, "asked to")).isOne();

    assertThat(rig.query("select id from backstop.message")).isEmpty();
    assertThat(incident.operator.importFile(new ByteArrayInputStream(export.toByteArray()), "undo"))
        .isEqualTo(new Imported(0, 2));
    incident.fault = NO_FAULT;
    rig.send("a-0", "a-1", "a-2");
    rig.awaitIdle();
    assertThat(rig.ledger()).containsExactly("a-2");
  }

  @Test
  void anExportOfParkedMessagesBecomesDeadLettersInAnotherDatabase() throws IOException {
    use(Broker.KAFKA);
    rig.start(incident.consumer().retry(HOURLY));
    park("a-0", "a-1");
    ByteArrayOutputStream export = new ByteArrayOutputStream();
    incident.triage.exportParked(ALL, export);

    try (Incident other = new Incident()) {
      other.rig.start(
          BackstopConsumer.builder(rig.name, Decoder.text())
              .source(other.rig.channel.source())
              .store(other.rig.store)
              .idempotencyKey(Message::payload)
              .handler(Rig.BOOKING));
      other.operator.importFile(new ByteArrayInputStream(export.toByteArray()), "moving");
      other.operator.approve(ALL, Risk.IMPORTED, "stopped over there");
      other.redrive();
      other.rig.send("a-0", "a-1", "a-2");

      other.rig.awaitLedger("a-0", "a-1", "a-2");
      assertThat(other.count(ALL)).as("copies are duplicates, not conflicts").isZero();
    }
  }

  @Test
  void givingUpOnARedrivenMessageLetsItsRedriveEnd() {
    use(Broker.KAFKA);
    incident.fault = BUG;
    rig.start(incident.consumer().retry(HOURLY));
    incident.fail("a-0");
    incident.operator.markFixed(ALL, "deployed");
    incident.fault = OUTAGE;
    long redrive =
        incident.operator.confirm(incident.plan(RedriveOptions.defaults()), "again").id();
    Rig.await(
        () ->
            assertThat(parked())
                .extracting(ParkedMessage::waitsFor)
                .containsExactly(WaitsFor.RETRY));

    incident.operator.giveUp(ALL, "the bank is gone");

    assertThat(incident.awaitEnd(redrive).skipped()).isOne();
    incident.fault = NO_FAULT;
    incident.redrive();
    rig.awaitLedger("a-0");
  }

  private CountDownLatch runUntilReleased(String key) throws InterruptedException {
    CountDownLatch running = new CountDownLatch(1);
    CountDownLatch finish = new CountDownLatch(1);
    incident.fault =
        (message, ctx) -> {
          running.countDown();
          Rig.await(finish);
        };
    incident.operator.retry(ALL.key(key), "fixed");
    Rig.await(running);
    return finish;
  }

  private List<ParkedMessage> park(String... payloads) {
    int expected = parked().size() + payloads.length;
    rig.send(payloads);
    Rig.await(
        () ->
            assertThat(parked())
                .hasSize(expected)
                .allMatch(each -> each.waitsFor() == WaitsFor.RETRY || each.behind().isPresent()));
    return parked();
  }

  private List<ParkedMessage> parked() {
    return incident.triage.listParked(ALL, 0, 100).items();
  }

  private Found find(String idempotencyKey) {
    return find(new Search.ByIdempotencyKey(idempotencyKey));
  }

  private Found find(Search search) {
    return incident.triage.find(rig.name, search).get(0);
  }
}
