package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static dev.backstop.it.triage.Incident.BUG;
import static dev.backstop.it.triage.Incident.OUTAGE;
import static dev.backstop.it.triage.Incident.only;
import static dev.backstop.it.triage.Incident.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.backstop.TransientException;
import dev.backstop.WhenOvertaken;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.Action;
import dev.backstop.triage.AuditEntry;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Details;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Tally;
import dev.backstop.triage.Verdict;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** G10: only what is safe at the moment it runs is replayed. */
class SafeRedriveTest {
  @ParameterizedTest
  @EnumSource
  void redriveReplaysTheSafeDeadLettersAndLeavesTheRest(Broker broker) {
    try (Incident incident = new Incident(broker)) {
      incident.fault =
          (message, ctx) ->
              (message.payload().startsWith("bug") ? BUG : OUTAGE).handle(message, ctx);
      incident.start();
      incident.fail("a-1", "b-1", "bug-1");
      incident.fault = Incident.NO_FAULT;
      assertThat(incident.skips()).isEqualTo(Map.of("needs-fix", 1L));

      assertThat(outcome(incident.redrive()))
          .isEqualTo("finished processed=2 failed=0 skipped=0 pending=0");

      incident.rig.awaitLedger("a-1", "b-1");
      assertThat(incident.rig.stored("dead")).containsExactly("bug-1");
      assertThat(incident.runs).containsOnlyOnce("bug-1");
    }
  }

  @Test
  void aMessageOvertakenBetweenPlanAndConfirmationIsSkipped() {
    try (Incident incident = new Incident()) {
      incident.start();
      incident.fail("a-1", "b-1");
      incident.fix();
      long plan = incident.plan(RedriveOptions.defaults());
      incident.rig.send("a-2");
      incident.rig.awaitLedger("a-2");

      Redrive run = incident.awaitEnd(incident.operator.confirm(plan, "go").id());

      assertThat(outcome(run)).isEqualTo("finished processed=1 failed=0 skipped=1 pending=0");
      assertThat(incident.runs).containsExactlyInAnyOrder("a-2", "b-1");
      assertThat(incident.letter("a").risks()).containsExactly(Risk.OVERTAKEN);
    }
  }

  @Test
  void aMessageThatTurnsStaleWhileInFlightIsSkipped() {
    try (Incident incident = new Incident()) {
      incident.rig.start(incident.consumer().replayWindow(Duration.ofDays(1)));
      incident.fail("a-1");
      incident.fix();
      incident.fault =
          (message, ctx) -> {
            age(incident, 2);
            throw new TransientException("once more");
          };

      assertThat(outcome(incident.redrive()))
          .isEqualTo("finished processed=0 failed=0 skipped=1 pending=0");

      assertThat(incident.runs).containsExactly("a-1");
      assertThat(incident.skips()).isEqualTo(Map.of("stale", 1L));
    }
  }

  @Test
  void approvalClearsOneRiskAndNothingElse() {
    try (Incident incident = new Incident()) {
      incident.fault = only(payload -> payload.endsWith("1"), BUG);
      incident.rig.start(
          incident
              .consumer()
              .replayWindow(Duration.ofDays(1))
              .replayRule(
                  message ->
                      message.payload().equals("a-1")
                          ? Optional.of("large amount")
                          : Optional.empty()));
      incident.fail("a-1", "b-1");
      incident.rig.send("a-2");
      incident.rig.awaitLedger("a-2");
      assertThat(incident.operator.approve(ALL, Risk.STALE, "ahead of time")).isZero();
      age(incident, 2);
      long id = incident.letter("a").id();
      assertThat(incident.triage.show(id).obstacles())
          .extracting(Details.Obstacle::risk, Details.Obstacle::action)
          .containsExactly(
              tuple(Risk.OVERTAKEN, Action.APPROVE),
              tuple(Risk.STALE, Action.APPROVE),
              tuple(Risk.RULE, Action.APPROVE),
              tuple(null, Action.MARK_FIXED));
      assertThat(incident.triage.show(id).obstacles().get(2).reason()).endsWith("large amount");

      assertThat(incident.operator.approve(ALL, Risk.OVERTAKEN, "they commute")).isEqualTo(1);
      assertThat(incident.letter("a").risks()).containsExactly(Risk.STALE, Risk.RULE);
      assertThat(incident.operator.approve(ALL.id(id), Risk.STALE, "checked")).isEqualTo(1);
      assertThat(incident.operator.approve(ALL.id(id), Risk.RULE, "checked")).isEqualTo(1);
      assertThat(incident.letter("a").verdict()).isEqualTo(Verdict.NEEDS_FIX);
      incident.fix();
      incident.redrive();

      incident.rig.awaitLedger("a-2", "a-1");
      assertThat(incident.letter("b").risks()).containsExactly(Risk.STALE);
    }
  }

  @Test
  void theReplayRuleIsAskedAgainJustBeforeTheMessageRuns() {
    try (Incident incident = new Incident()) {
      AtomicBoolean closed = new AtomicBoolean();
      incident.rig.start(
          incident
              .consumer()
              .replayRule(
                  message ->
                      closed.get() ? Optional.of("the books are closed") : Optional.empty()));
      incident.fail("a-1");
      incident.fix();
      closed.set(true);

      assertThat(outcome(incident.redrive()))
          .isEqualTo("finished processed=0 failed=0 skipped=1 pending=0");

      assertThat(incident.runs).isEmpty();
      assertThat(incident.skips()).isEqualTo(Map.of("rule", 1L));
    }
  }

  @Test
  void aConflictRunsOnlyOnceApproved() {
    try (Incident incident = new Incident()) {
      incident.fault = Incident.NO_FAULT;
      incident.rig.start(
          incident.consumer().idempotencyKey(message -> Rig.keyOf(message.payload())));
      incident.rig.send("a-1");
      incident.rig.awaitLedger("a-1");
      incident.fail("a-other");
      assertThat(incident.operator.plan(ALL, RedriveOptions.defaults()).id()).isEmpty();
      assertThat(incident.skips()).isEqualTo(Map.of("conflict", 1L));

      incident.operator.approve(ALL, Risk.CONFLICT, "the producer reused an id");
      incident.redrive();

      incident.rig.awaitLedger("a-1", "a-other");
    }
  }

  @Test
  void markFixedCoversOnlyEarlierFailures() {
    try (Incident incident = new Incident()) {
      incident.start();
      incident.fail("a-1");
      Filter cause = ALL.cause(incident.letter("a").cause());
      Tally looked = incident.triage.tally(cause);
      incident.fail("b-1");
      assertThat(incident.operator.markFixed(looked.filter(), "deployed")).isEqualTo(1);
      incident.fail("c-1");

      assertThat(incident.triage.list(cause, 0, 10).items())
          .extracting(DeadLetter::verdict)
          .containsExactly(Verdict.SAFE, Verdict.NEEDS_FIX, Verdict.NEEDS_FIX);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theConsumerDecidesWhatBeingOvertakenMeans(WhenOvertaken choice) {
    try (Incident incident = new Incident()) {
      incident.rig.start(incident.consumer().whenOvertaken(choice));
      incident.fail("a-1", "b-1");
      long id = incident.letter("a").id();
      incident.fix();
      incident.rig.send("a-2");
      incident.rig.awaitLedger("a-2");

      switch (choice) {
        case UNSAFE -> assertThat(incident.letter("a").verdict()).isEqualTo(Verdict.UNSAFE);
        case REPLAY -> {
          incident.redrive();
          incident.rig.awaitLedger("a-2", "a-1", "b-1");
        }
        case DISCARD -> {
          Rig.await(() -> assertThat(incident.rig.stored("dead")).containsExactly("b-1"));
          assertThat(incident.triage.auditOf(id))
              .extracting(AuditEntry::action, AuditEntry::operator)
              .startsWith(tuple(Action.DISCARD, "backstop"));
        }
      }
    }
  }

  @Test
  void theCapOnRedrivesHoldsUntilAPersonLiftsIt() {
    try (Incident incident = new Incident()) {
      incident.fault = OUTAGE;
      incident.rig.start(incident.consumer().maxRedrives(1));
      incident.fail("a-1");
      assertThat(incident.redrive().failed()).isEqualTo(1);
      assertThat(incident.runs).as("the retry policy, twice").hasSize(6);
      assertThat(incident.skips()).isEqualTo(Map.of("capped", 1L));

      incident.fault = Incident.NO_FAULT;
      assertThat(incident.operator.liftCap(ALL, "the bank is back")).isEqualTo(1);
      incident.redrive();

      incident.rig.awaitLedger("a-1");
    }
  }

  private static void age(Incident incident, int days) {
    incident.rig.execute(
        "update backstop.message set stored_at = stored_at - ? * interval '1 day'", days);
  }
}
