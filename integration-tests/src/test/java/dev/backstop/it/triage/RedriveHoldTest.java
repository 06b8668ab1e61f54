package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Verdict;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A confirmed redrive holds back later messages of its keys, and only those. */
@Tag("lengthy")
class RedriveHoldTest {
  private static final RedriveOptions ONE_AN_HOUR = RedriveOptions.defaults().canary(0).rate(0.001);

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void messagesThatWaitedOutAPauseOvertakeNoDeadLetter(Broker broker) {
    try (Incident incident = new Incident(broker)) {
      Rig rig = incident.rig;
      List<String> payloads = Rig.payloads(30, 12);
      BackstopConsumer bad = incident.start();
      incident.fail(payloads.subList(0, 300));
      incident.operator.pause(rig.name, "a bad deploy");
      bad.close();
      rig.send(payloads.subList(300, 360));
      incident.fix();
      incident.start();
      incident.start();

      long id = confirm(incident, RedriveOptions.defaults());
      incident.operator.resume(rig.name, "fixed");

      assertThat(Incident.outcome(incident.awaitEnd(id)))
          .isEqualTo("finished processed=300 failed=0 skipped=0 pending=0");
      rig.awaitLedger(payloads);
    }
  }

  @Test
  void otherKeysFlowAndACancelLetsTheHeldOnesGo() {
    try (Incident incident = new Incident()) {
      Rig rig = incident.rig;
      BackstopConsumer consumer = incident.start();
      incident.fail("a-1");
      incident.fail("b-1");
      incident.fix();
      long id = confirm(incident, ONE_AN_HOUR);
      rig.awaitLedger("a-1");

      rig.send("b-2", "a-2", "c-1");

      Rig.await(() -> assertThat(consumer.health().detail()).contains("replay " + id));
      rig.awaitLedger("a-1", "a-2", "c-1");
      Rig.await(() -> assertThat(incident.triage.status().get(0).heldKeys()).isEqualTo(1));
      assertThat(incident.letter("b").verdict()).isEqualTo(Verdict.SAFE);

      incident.operator.cancel(id, "too slow");

      rig.awaitLedger("a-1", "a-2", "b-2", "c-1");
      Rig.await(() -> assertThat(consumer.health().detail()).isEmpty());
    }
  }

  @Test
  void aKeyThatLiveTrafficWaitsForIsFedFirst() {
    try (Incident incident = new Incident()) {
      Rig rig = incident.rig;
      incident.start();
      List<String> others = Rig.payloads(400, 1);
      incident.fail(others.subList(0, 390));
      incident.fail("z-1", "z-2");
      incident.fail(others.subList(390, 400));
      incident.fix();
      long id = confirm(incident, RedriveOptions.defaults().canary(0).rate(4));

      rig.send("z-3");

      Rig.await(() -> assertThat(rig.ledger()).containsSubsequence("z-1", "z-2", "z-3"));
      assertThat(incident.triage.redrive(id).pending()).isGreaterThan(200);
      rig.execute("update backstop.redrive set rate = null");
      assertThat(Incident.outcome(incident.awaitEnd(id)))
          .isEqualTo("finished processed=402 failed=0 skipped=0 pending=0");
    }
  }

  @Test
  void letPassHoldsNothing() {
    try (Incident incident = new Incident()) {
      incident.start();
      incident.fail("a-1");
      incident.fail("b-1");
      incident.fix();
      long id = confirm(incident, ONE_AN_HOUR.letPass());

      incident.rig.send("b-2");

      incident.rig.awaitLedger("a-1", "b-2");
      assertThat(incident.letter("b").risks()).containsExactly(Risk.OVERTAKEN);
      assertThat(incident.triage.redrive(id).options().letsPass()).isTrue();
    }
  }

  @Test
  void aLaterRedriveWaitsForAnEarlierOnesDeadLetters() {
    try (Incident incident = new Incident()) {
      incident.start();
      incident.fail("a-1");
      incident.fail("b-1", "b-2");
      incident.fix();
      List<Long> ids =
          incident.triage.list(ALL, 0, 3).items().stream().map(DeadLetter::id).toList();
      long first =
          incident.operator.plan(ALL.ids(ids.subList(0, 2)), ONE_AN_HOUR).id().orElseThrow();
      incident.operator.confirm(first, "one cause");
      long second =
          incident.operator.plan(ALL.ids(ids.subList(2, 3)), ONE_AN_HOUR).id().orElseThrow();
      incident.operator.confirm(second, "another");

      Rig.await(
          () ->
              assertThat(incident.triage.status().get(0).instances().get(0).slowedBecause())
                  .containsExactly("later messages wait for the dead letters of replay " + first));
      incident.rig.execute("update backstop.redrive set rate = null, next_feed_at = now()");

      incident.rig.awaitLedger("a-1", "b-1", "b-2");
    }
  }

  @Test
  void aMessageThatWasLeasedBeforeAPauseNoticesTheRedrive() {
    try (Incident incident = new Incident()) {
      Rig rig = incident.rig;
      BackstopConsumer consumer = rig.start(incident.consumer().concurrency(1));
      incident.fail("a-1");
      incident.fix();
      CountDownLatch mayEnd = new CountDownLatch(1);
      incident.fault = Incident.only("x-1"::equals, (message, ctx) -> Rig.await(mayEnd));
      rig.send("x-1");
      Rig.await(() -> assertThat(incident.runs).contains("x-1"));
      rig.send("a-2");
      Rig.await(() -> assertThat(leases(rig)).hasSize(1));

      incident.operator.pause(rig.name, "looking");
      Rig.await(() -> assertThat(consumer.health().detail()).contains("looking"));
      Rig.await(() -> assertThat(leases(rig)).isEmpty());
      mayEnd.countDown();
      confirm(incident, RedriveOptions.defaults());
      incident.operator.resume(rig.name, "fixed");

      rig.awaitLedger("x-1", "a-1", "a-2");
    }
  }

  private static List<String> leases(Rig rig) {
    return rig.query("select lease from backstop.key where lease is not null");
  }

  private static long confirm(Incident incident, RedriveOptions options) {
    return incident.operator.confirm(incident.plan(options), "try again").id();
  }
}
