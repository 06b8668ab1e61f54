package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Dependency;
import dev.backstop.PermanentException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.Filter;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A dead letter is corrected twice: by an edit, and by its producer, which makes a conflict. */
class EditedCopyTest {
  private static final String WRONG = "a-p1:-1";
  private static final String RIGHT = "a-p1:1";

  private final Dependency bank = Dependency.builder("bank").build();
  private final Queue<String> charges = new ConcurrentLinkedQueue<>();
  private final Incident incident = new Incident(Broker.SQS_FIFO);
  private final Rig rig = incident.rig;
  private volatile Pause beforeCharge = () -> {};
  private volatile Pause afterCharge = () -> {};
  private Filter edited;
  private Filter conflict;

  private interface Pause {
    void run() throws InterruptedException;
  }

  @BeforeEach
  void start() {
    incident.fault =
        (message, ctx) -> {
          if (message.payload().equals(WRONG)) {
            throw new PermanentException("a negative amount");
          }
          beforeCharge.run();
          ctx.runAtMostOnce(bank, "charge", key -> charges.add(message.payload()));
          afterCharge.run();
        };
    rig.start(
        incident
            .consumer()
            .handlerTimeout(Rig.PATIENCE)
            .idempotencyKey(message -> message.payload().split("[-:]", -1)[1]));
    incident.fail(WRONG);
    // Under another ordering key, so that the two can run at once.
    rig.channel.send(List.of(RIGHT), payload -> "b");
    incident.awaitDeadLetters(2);
    edited = ALL.key("a");
    conflict = ALL.key("b");
    incident.operator.edit(incident.letter("a").id(), RIGHT.getBytes(UTF_8), "a typo");
    incident.operator.approve(conflict, Risk.CONFLICT, "the producer's correction");
  }

  @AfterEach
  void close() {
    incident.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whicheverRunsSecondIsADuplicate(boolean editFirst) {
    incident.awaitEnd(begin(editFirst ? edited : conflict));
    incident.awaitEnd(begin(editFirst ? conflict : edited));

    assertAppliedOnce();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void oneThatWasAdmittedBeforeTheOtherCommittedMakesNoCall(boolean editFirst)
      throws InterruptedException {
    CountDownLatch bothRunning = new CountDownLatch(2);
    CountDownLatch firstRunning = new CountDownLatch(1);
    beforeCharge =
        () -> {
          boolean first = firstRunning.getCount() == 1;
          firstRunning.countDown();
          bothRunning.countDown();
          Rig.await(bothRunning);
          if (!first) {
            Rig.await(() -> assertThat(rig.ledger()).isNotEmpty());
          }
        };
    long first = begin(editFirst ? edited : conflict);
    Rig.await(firstRunning);
    incident.awaitEnd(begin(editFirst ? conflict : edited));
    incident.awaitEnd(first);

    assertAppliedOnce();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whileOneIsBetweenItsCallAndItsCommitTheOtherStaysADeadLetter(boolean editFirst) {
    CountDownLatch mayCommit = new CountDownLatch(1);
    afterCharge =
        () -> {
          if (charges.size() == 1) {
            Rig.await(mayCommit);
          }
        };
    long first = begin(editFirst ? edited : conflict);
    Rig.await(() -> assertThat(charges).isNotEmpty());
    incident.awaitEnd(begin(editFirst ? conflict : edited));
    mayCommit.countDown();
    incident.awaitEnd(first);
    assertThat(charges).containsExactly(RIGHT);

    incident.operator.approve(ALL, Risk.CONFLICT, "once more");
    incident.redrive();
    assertAppliedOnce();
  }

  @Test
  void anEditToYetAnotherPayloadRunsAsWell() {
    incident.operator.edit(incident.letter("a").id(), "a-p1:2".getBytes(UTF_8), "a second one");
    incident.redrive();

    assertThat(rig.ledger()).containsExactlyInAnyOrder(RIGHT, "a-p1:2");
  }

  private long begin(Filter letters) {
    long plan = incident.operator.plan(letters, RedriveOptions.defaults()).id().orElseThrow();
    return incident.operator.confirm(plan, "go").id();
  }

  private void assertAppliedOnce() {
    assertThat(charges).containsExactly(RIGHT);
    assertThat(rig.ledger()).containsExactly(RIGHT);
    assertThat(rig.deadLetters()).isEmpty();
  }
}
