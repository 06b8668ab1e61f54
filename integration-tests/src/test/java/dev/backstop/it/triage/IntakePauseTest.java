package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.MessageHandler;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.TriageException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The pauses that stop the broker's messages, and let retries and redrives go on. */
@Tag("lengthy")
class IntakePauseTest {
  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void aRedriveRunsWhileNewMessagesWaitAtTheBroker(Broker broker) {
    try (Incident incident = new Incident(broker)) {
      Rig rig = incident.rig;
      BackstopConsumer consumer = incident.start();
      incident.fail("a-1", "b-1");

      incident.operator.pauseIntake(rig.name, "the fix is on its way");
      awaitPause(incident, consumer, "intake-paused", "the fix is on its way");
      incident.fix();
      rig.send("a-2", "c-1");

      assertThat(incident.redrive().processed()).isEqualTo(2);
      assertThat(incident.runs).containsExactlyInAnyOrder("a-1", "b-1");
      assertThat(status(incident).intakePausedBecause()).isEqualTo("the fix is on its way");

      incident.operator.resume(rig.name, "done");
      rig.awaitLedger("a-1", "a-2", "b-1", "c-1");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void aBadVersionStopsItselfAndTheNextOneGoesOn(Broker broker) {
    try (Incident incident = new Incident(broker)) {
      Rig rig = incident.rig;
      List<String> payloads = Rig.payloads(400, 1);
      incident.fault = afterRoomForTheOutcomes(incident);
      BackstopConsumer bad = rig.start(guarded(incident, "4.2.0"));
      rig.send(payloads);

      awaitPause(incident, bad, "dead-letter-share", "reaches maxDeadLetterShare (0.5)");
      Rig.await(() -> assertThat(status(incident).intakePausedBecause()).isNotNull());
      long dead = incident.count(ALL);
      assertThat(dead).isBetween(50L, 80L);
      assertThat(status(incident).instances().get(0).version()).isEqualTo("4.2.0");
      long first = incident.triage.list(ALL, 0, 1).items().get(0).id();
      assertThat(incident.triage.show(first).history().get(0).version()).isEqualTo("4.2.0");

      bad.close();
      BackstopConsumer restarted = rig.start(guarded(incident, "4.2.0"));
      assertThat(restarted.health().detail()).contains("maxDeadLetterShare");
      restarted.close();

      incident.fault = Incident.NO_FAULT;
      rig.start(guarded(incident, "4.2.1"));
      Rig.await(() -> assertThat(rig.ledger()).hasSize(payloads.size() - (int) dead));
      assertThat(status(incident).intakePausedBecause()).isNull();
      assertThat(incident.audit())
          .extracting(entry -> entry.operator() + " " + entry.action().label())
          .containsExactly("backstop resume", "backstop pause");
    }
  }

  @Test
  void resumeEndsThePauseOfAVersionThatStays() {
    try (Incident incident = new Incident()) {
      Rig rig = incident.rig;
      rig.start(incident.consumer().maxDeadLetterShare(0.5));
      incident.fail(Rig.payloads(50, 1));
      Rig.await(() -> assertThat(status(incident).intakePausedBecause()).isNotNull());
      incident.fault = Incident.NO_FAULT;
      rig.send("z-1");

      incident.operator.resume(rig.name, "the producer is mended");

      rig.awaitLedger("z-1");
    }
  }

  @Test
  void anInstanceThatWouldGoOnReadingIsNamed() {
    try (Incident incident = new Incident()) {
      incident.start().close();
      incident.rig.execute(
          "insert into backstop.instance (id, consumer_id, name) select gen_random_uuid(), id, 'pod-7' from backstop.consumer");

      Incident.assertFails(
          TriageException.Problem.REFUSED,
          "instance pod-7 runs Backstop 0.1.0",
          () -> incident.operator.pauseIntake(incident.rig.name, "deploying"));
    }
  }

  /** A bug that stays at most a few messages ahead of their commits, so that counts are sure. */
  private static MessageHandler<String> afterRoomForTheOutcomes(Incident incident) {
    return (message, ctx) -> {
      Rig.await(
          () -> assertThat(incident.runs.size() - incident.rig.counted("dead")).isLessThan(20));
      Incident.BUG.handle(message, ctx);
    };
  }

  private static ConsumerBuilder<String> guarded(Incident incident, String version) {
    return incident.consumer().concurrency(4).version(version).maxDeadLetterShare(0.5);
  }

  private static ConsumerStatus status(Incident incident) {
    return incident.triage.status().get(0);
  }

  private static void awaitPause(
      Incident incident, BackstopConsumer consumer, String reason, String words) {
    Rig.await(
        () -> assertThat(status(incident).instances().get(0).pausedBecause()).contains(words));
    assertThat(consumer.health().detail()).contains(words);
    assertThat(incident.rig.meters.get("backstop.slowed").tag("reason", reason).gauge().value())
        .isEqualTo(1);
  }
}
