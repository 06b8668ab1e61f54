package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static dev.backstop.it.triage.Incident.BUG;
import static dev.backstop.it.triage.Incident.assertFails;
import static dev.backstop.it.triage.Incident.only;
import static dev.backstop.it.triage.Incident.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.Ordering;
import dev.backstop.it.support.Rig;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Action;
import dev.backstop.triage.AuditEntry;
import dev.backstop.triage.Cause;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Plan;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Triage;
import dev.backstop.triage.TriageException.Problem;
import dev.backstop.triage.Verdict;
import dev.backstop.triage.VerdictCounts;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RedriveTest {
  private final Incident incident = new Incident();
  private final Rig rig = incident.rig;

  @AfterEach
  void close() {
    incident.close();
  }

  @Test
  void aBugThatWasWronglyMarkedFixedStopsAtTheCanary() {
    incident.start();
    incident.fail(Rig.payloads(100, 1));
    incident.fix();
    incident.fault = BUG;

    Redrive run = incident.redrive();

    assertThat(outcome(run)).isEqualTo("stopped processed=0 failed=10 skipped=0 pending=90");
    assertThat(run.stoppedBecause()).contains("canary", "withdrawn from 90 more");
    assertThat(incident.runs).hasSize(10);
    assertThat(incident.triage.tally(ALL).verdicts()).isEqualTo(new VerdictCounts(0, 100, 0));
    assertThat(incident.audit())
        .extracting(AuditEntry::action)
        .startsWith(Action.STOP, Action.WITHDRAW_FIX, Action.REDRIVE);
  }

  @Test
  void theCanaryIsTheOldestWhateverTheirKeys() {
    incident.start();
    incident.fail(Rig.payloads(10, 1));
    incident.fail(Rig.payloads(10, 4).subList(10, 40));
    incident.fix();
    incident.fault = BUG;

    incident.redrive();

    assertThat(incident.runs).containsExactlyInAnyOrderElementsOf(Rig.payloads(10, 1));
  }

  @Test
  void failuresAfterTheCanaryStopItToo() {
    incident.start();
    incident.fail(Rig.payloads(400, 1));
    incident.fix();
    incident.fault = only(payload -> incident.runs.size() > 10, BUG);

    Redrive run = incident.redrive();

    assertThat(run.state()).isEqualTo(Redrive.State.STOPPED);
    assertThat(run.processed()).isEqualTo(10);
    assertThat(run.failed()).isBetween(10L, 110L);
  }

  @Test
  void eachKeyIsReplayedInOrderByTwoInstancesAfterTheClientIsGone() {
    List<String> payloads = Rig.payloads(15, 40);
    try (BackstopConsumer first = incident.start()) {
      incident.fail(payloads);
      assertThat(first.health().live()).isTrue();
    }
    incident.fix();
    long id;
    try (PostgresStore client = PostgresStore.open(rig.url)) {
      Operator operator = client.triage().as("on-call");
      Redrive run =
          operator.confirm(operator.plan(ALL, RedriveOptions.defaults()).id().orElseThrow(), "go");
      assertThat(run.liveInstances()).isZero();
      assertThat(run.pending()).isEqualTo(600);
      id = run.id();
    }

    incident.start();
    incident.start();

    assertThat(outcome(incident.awaitEnd(id)))
        .isEqualTo("finished processed=600 failed=0 skipped=0 pending=0");
    rig.awaitLedger(payloads);
    Rig.await(() -> assertThat(rig.query("select hash from backstop.key")).isEmpty());
  }

  @Test
  void twoOperatorsReplayEachMessageOnceEvenIfItIsSafeAgain() {
    incident.start();
    incident.fail(Rig.payloads(30, 1));
    incident.fix();
    incident.fault = only("k0-0"::equals, Incident.OUTAGE);
    RedriveOptions options = RedriveOptions.defaults().canary(0);
    long first = incident.plan(options);
    long racing = incident.plan(options);
    long late = incident.plan(options);

    incident.operator.confirm(first, "go");
    incident.triage.as("second").confirm(racing, "go");
    assertThat(incident.awaitEnd(first).processed() + incident.awaitEnd(racing).processed())
        .isEqualTo(29);
    assertThat(incident.letter("k0").verdict()).isEqualTo(Verdict.SAFE);
    incident.triage.as("third").confirm(late, "go");

    assertThat(outcome(incident.awaitEnd(late)))
        .isEqualTo("finished processed=0 failed=0 skipped=30 pending=0");
    assertThat(incident.runs).as("29 once, and three attempts of one").hasSize(32);
  }

  @Test
  void exactlyThePlannedSetIsReplayed() {
    incident.start();
    incident.fail("a-1");
    incident.fail("b-1");
    incident.fail("c-1");
    incident.operator.markFixed(ALL.key("b"), "deployed");
    incident.operator.markFixed(ALL.key("c"), "deployed");
    Plan plan = incident.operator.plan(ALL, RedriveOptions.defaults().limit(1));
    assertThat(plan.skipped()).extracting(Plan.Skip::label).containsExactly("needs-fix", "limit");
    incident.fix();

    incident.awaitEnd(incident.operator.confirm(plan.id().orElseThrow(), "go").id());
    incident.operator.confirm(plan.id().orElseThrow(), "again");

    assertThat(rig.ledger()).containsExactly("b-1");
    assertThat(incident.audit()).extracting(AuditEntry::action).containsOnlyOnce(Action.REDRIVE);
  }

  @Test
  void twoInstancesShareOneRate() {
    incident.start();
    incident.fail(Rig.payloads(31, 1));
    incident.start();
    incident.fix();

    Redrive run = incident.redrive(RedriveOptions.defaults().rate(20));

    assertThat(run.processed()).isEqualTo(31);
    assertThat(Duration.between(run.startedAt(), run.endedAt()))
        .isGreaterThanOrEqualTo(Duration.ofMillis(1500));
  }

  @Test
  void cancellingLetsWhatIsInFlightFinishAndLeavesTheRest() {
    incident.start();
    incident.fail(Rig.payloads(20, 1));
    incident.fix();
    CountDownLatch cancelled = new CountDownLatch(1);
    incident.fault = (message, ctx) -> Rig.await(cancelled);
    long id =
        incident.operator.confirm(incident.plan(RedriveOptions.defaults().canary(3)), "go").id();
    Rig.await(() -> assertThat(incident.runs).hasSize(3));

    assertThat(incident.operator.cancel(id, "wrong cause").stoppedBecause())
        .contains("wrong cause");
    cancelled.countDown();

    assertThat(outcome(incident.awaitEnd(id)))
        .isEqualTo("cancelled processed=3 failed=0 skipped=0 pending=17");
    assertThat(incident.count(ALL)).isEqualTo(17);
    assertFails(Problem.REFUSED, "already cancelled", () -> incident.operator.cancel(id, "again"));
  }

  @Test
  void aPlanExpiresAndItsItemsArePruned() {
    incident.start();
    incident.fail("a-1");
    incident.fix();
    long id = incident.plan(RedriveOptions.defaults());

    rig.execute("update backstop.redrive set planned_at = now() - interval '3 hours'");

    assertFails(Problem.REFUSED, "over an hour old", () -> incident.operator.confirm(id, "go"));
    Rig.await(
        () -> assertThat(rig.query("select message_id from backstop.redrive_item")).isEmpty());
    assertThat(incident.triage.redrives(null, 10)).isEmpty();
  }

  @Test
  void underKeyBlockingWhatFollowsAFailureIsSkipped() {
    try (BackstopConsumer unblocked = incident.start()) {
      incident.fail("a-1", "a-2", "b-1", "b-2");
      assertThat(unblocked.health().live()).isTrue();
    }
    incident.fix();
    incident.fault = only("a-1"::equals, BUG);
    rig.start(incident.consumer().ordering(Ordering.KEY_BLOCKING));

    assertThat(outcome(incident.redrive()))
        .isEqualTo("finished processed=2 failed=1 skipped=1 pending=0");

    assertThat(rig.ledger()).containsExactly("b-1", "b-2");
    assertThat(rig.stored("dead")).containsExactly("a-1", "a-2");
  }

  @Test
  void theDocumentedCallsFixAndRedriveTheLargestCause() {
    PostgresStore store = rig.store;
    rig.start(
        BackstopConsumer.builder("ledger", Decoder.text())
            .source(rig.channel.source())
            .store(store)
            .handler((message, ctx) -> incident.fault.handle(message, ctx)));
    incident.fail("a-1", "b-1");
    incident.fault = Rig.BOOKING;

    Triage triage = store.triage();
    Cause worst = triage.causes(Filter.all().consumer("ledger")).get(0);
    Filter affected = Filter.all().cause(worst.id());

    Operator operator = triage.as("on-call");
    operator.markFixed(affected, "release 4.2 accepts refunds");
    Plan plan = operator.plan(affected, RedriveOptions.defaults().rate(500));
    Redrive redrive = operator.confirm(plan.id().orElseThrow(), "book the refunds");

    assertThat(incident.awaitEnd(redrive.id()).processed()).isEqualTo(2);
  }
}
