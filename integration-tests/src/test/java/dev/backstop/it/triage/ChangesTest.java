package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static dev.backstop.it.triage.Incident.BUG;
import static dev.backstop.it.triage.Incident.assertFails;
import static dev.backstop.it.triage.Incident.only;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.backstop.Ordering;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.Action;
import dev.backstop.triage.AuditEntry;
import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import dev.backstop.triage.TriageException.Problem;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ChangesTest {
  private final Incident incident = new Incident();
  private final Rig rig = incident.rig;
  private final Operator operator = incident.operator;

  @AfterEach
  void close() {
    incident.close();
  }

  @Test
  void anEditRunsInPlaceOfTheOriginalWhichIsKept() {
    incident.fault = only("a-bad"::equals, BUG);
    rig.start(incident.consumer().idempotencyKey(message -> message.key().orElseThrow()));
    incident.fail("a-bad");
    long id = incident.letter("a").id();

    operator.edit(id, "a-good".getBytes(UTF_8), "a typo");

    assertThat(incident.triage.payload(id).original()).asString().isEqualTo("a-bad");
    assertThat(incident.triage.payload(id).edited()).asString().isEqualTo("a-good");
    incident.redrive();
    rig.send("a-bad");
    rig.awaitIdle();
    assertThat(rig.ledger()).containsExactly("a-good");
    assertThat(incident.count(ALL)).as("a redelivery of the original is no conflict").isZero();
    assertThat(incident.triage.auditOf(id))
        .extracting(AuditEntry::action, AuditEntry::operator, AuditEntry::reason)
        .containsExactly(
            tuple(Action.REDRIVE, "on-call", "try again"), tuple(Action.EDIT, "on-call", "a typo"));
  }

  @Test
  void anEditThatChangesTheIdempotencyKeyFailsWithoutRunning() {
    incident.start();
    incident.fail("a-1");
    incident.fix();
    operator.edit(incident.letter("a").id(), "a-2".getBytes(UTF_8), "another id");

    assertThat(incident.redrive().failed()).isEqualTo(1);

    assertThat(incident.runs).isEmpty();
    assertThat(incident.letter("a").reason()).contains("idempotency key");
  }

  @Test
  void discardingReleasesABlockedKeyAndMakesARedeliveryADuplicate() {
    incident.fault = only("a-1"::equals, BUG);
    rig.start(incident.consumer().ordering(Ordering.KEY_BLOCKING));
    incident.fail("a-1");
    rig.send("a-2");
    Rig.await(
        () ->
            assertThat(incident.triage.status())
                .extracting(ConsumerStatus::parked, ConsumerStatus::heldKeys)
                .containsExactly(tuple(1L, 1L)));

    assertThat(operator.discard(ALL, "a test order")).isEqualTo(1);

    incident.fault = Incident.NO_FAULT;
    rig.send("a-1", "a-3");
    rig.awaitLedger("a-2", "a-3");
  }

  @Test
  void aLargeChangeIsOneAuditEntryThatCountsWhatWasDone() {
    incident.start();
    incident.fail(Rig.payloads(700, 3));
    long last = incident.triage.list(ALL, 0, 10_000).items().get(2099).id();
    rig.execute(
        "create function refuse() returns trigger language plpgsql as $$ begin raise 'out of order'; end $$");
    rig.execute(
        "create trigger refuse before delete on backstop.message for each row when (old.id = "
            + last
            + ") execute function refuse()");

    assertFails(Problem.UNAVAILABLE, "out of order", () -> operator.discard(ALL, "load test"));

    assertThat(incident.count(ALL)).isEqualTo(100);
    assertThat(incident.audit())
        .extracting(AuditEntry::action, AuditEntry::count)
        .containsExactly(tuple(Action.DISCARD, 2000L));
    assertThat(incident.triage.auditOf(last)).isEmpty();
  }

  @Test
  void aPausedConsumerRunsNothingUntilItIsResumed() {
    incident.start();
    incident.fail("a-1");
    incident.fix();

    operator.pause(rig.name, "migrating the ledger");

    Rig.await(
        () ->
            assertThat(incident.triage.status().get(0).instances())
                .singleElement()
                .satisfies(
                    instance ->
                        assertThat(instance.pausedBecause()).contains("migrating the ledger")));
    rig.send("b-1");
    Redrive run = operator.confirm(incident.plan(RedriveOptions.defaults()), "go");
    assertThat(run.pausedBecause()).isEqualTo("migrating the ledger");
    Rig.await(
        () ->
            assertThat(incident.triage.status().get(0).instances().get(0).seenAt())
                .isAfter(run.startedAt().plusMillis(600)));
    assertThat(incident.runs).isEmpty();

    operator.resume(rig.name, "done");

    rig.awaitLedger("a-1", "b-1");
    assertThat(incident.audit())
        .extracting(AuditEntry::action)
        .contains(Action.PAUSE, Action.RESUME);
  }

  @Test
  void badRequestsNameTheirCauseAndChangeNothing() {
    incident.start();
    incident.fail("a-1");
    long id = incident.letter("a").id();

    assertFails(Problem.NOT_FOUND, rig.name, () -> operator.discard(ALL.consumer("nobody\0"), "x"));
    assertFails(
        Problem.NOT_FOUND, "no dead letter 999", () -> operator.edit(999, new byte[0], "x"));
    assertFails(Problem.NOT_FOUND, "no redrive 7", () -> operator.confirm(7, "x"));
    assertFails(
        Problem.NOT_FOUND,
        "no step 'charge'",
        () -> operator.resolveNotHappened(id, "charge", "x"));
    assertFails(Problem.NOT_FOUND, "set aside", () -> operator.dropSetAside(1, "x"));
    assertFails(Problem.INVALID, "reason is blank", () -> operator.discard(ALL, " "));
    assertFails(Problem.INVALID, "JSON", () -> operator.resolveHappened(id, "charge", "ch_1", "x"));
    assertFails(Problem.INVALID, "16 MiB", () -> operator.edit(id, new byte[(16 << 20) + 1], "x"));
    assertFails(Problem.REFUSED, "resolve", () -> operator.approve(ALL, Risk.IN_DOUBT, "x"));
    assertThat(operator.discard(ALL.ids(List.of()), "x")).isZero();
    assertThat(operator.discard(ALL.cause("'; --\0").since(Instant.MIN).until(Instant.MAX), "x"))
        .isZero();

    assertThat(incident.count(ALL)).isEqualTo(1);
    assertThat(incident.audit()).isEmpty();
  }
}
