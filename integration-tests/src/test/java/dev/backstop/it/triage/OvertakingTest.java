package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Dependency;
import dev.backstop.Ordering;
import dev.backstop.PermanentException;
import dev.backstop.WhenOvertaken;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.Risk;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What overtakes a dead letter when messages are not stored in the order of their sending. */
class OvertakingTest {
  private final Incident incident = new Incident();
  private final Rig rig = incident.rig;
  private final long now = System.currentTimeMillis();

  @AfterEach
  void close() {
    incident.close();
  }

  @ParameterizedTest
  @CsvSource({
    "DISCARD, -1, false",
    "UNSAFE,   0, false",
    // A lower offset with a later time is also what a topic that was created anew gives.
    "DISCARD,  1, true"
  })
  void aMessageFromBeforeARewindNeverDiscardsANewerDeadLetter(
      WhenOvertaken setting, int oldIsLaterBy, boolean inDoubt) {
    incident.fault = Incident.only("a-new"::equals, Incident.BUG);
    Channel.send(List.of(record(0, oldIsLaterBy, "a-old"), record(0, 0, "a-new")));
    runAndForgetWhatWasApplied();

    rig.start(rewound().whenOvertaken(setting));
    rig.awaitLedger("a-old", "a-old");

    assertNeverDiscarded(inDoubt);
  }

  @Test
  void norDoesItOvertakeByItsCalls() {
    incident.fault = Incident.only("a-new"::equals, Incident.BUG);
    Channel.send(List.of(record(0, -1, "a-old"), record(0, 0, "a-new")));
    runAndForgetWhatWasApplied();
    Dependency bank = Dependency.builder("bank").build();
    incident.fault =
        (message, ctx) -> {
          ctx.runAtMostOnce(bank, "charge", key -> {});
          throw new PermanentException("a bug");
        };

    rig.start(rewound());
    incident.awaitDeadLetters(2);

    assertNeverDiscarded(false);
  }

  @Test
  void anOlderMessageFromTheKeysFormerPartitionIsARiskAndDiscardsNothing() {
    incident.fault = Incident.only("a-new"::equals, Incident.BUG);
    rig.start(incident.consumer().whenOvertaken(WhenOvertaken.DISCARD));
    Channel.send(List.of(record(1, 0, "a-new")));
    incident.awaitDeadLetters(1);
    Channel.send(List.of(record(0, -1, "a-old")));
    rig.awaitLedger("a-old");

    assertNeverDiscarded(true);
  }

  @ParameterizedTest
  @CsvSource({
    "KEY,  UNSAFE,  true",
    "KEY,  DISCARD, true",
    "KEY,  REPLAY,  false",
    "NONE, UNSAFE,  false"
  })
  void aDeadLetterMayHaveBeenOvertakenWhileItWasDiscarded(
      Ordering ordering, WhenOvertaken setting, boolean overtaken) throws IOException {
    rig.start(incident.consumer().ordering(ordering).whenOvertaken(setting));
    incident.fail("a-old");
    incident.fix();
    String file = TransferTest.export(incident.triage);
    incident.operator.discard(ALL, "a mistake");
    rig.send("a-new");
    rig.awaitLedger("a-new");

    incident.operator.importFile(TransferTest.stream(file), "undo");
    incident.operator.approve(ALL, Risk.IMPORTED, "ours");

    assertThat(incident.letter("a").risks().contains(Risk.OVERTAKEN)).isEqualTo(overtaken);
    if (overtaken) {
      assertNeverDiscarded(true);
    }
  }

  private void runAndForgetWhatWasApplied() {
    try (var unused = incident.start()) {
      incident.awaitDeadLetters(1);
    }
    rig.execute("delete from backstop.inbox where outcome = 'done'"); // as the retention does
  }

  private ConsumerBuilder<String> rewound() {
    return incident.consumer().source(rig.channel.sourceOfAnotherGroup());
  }

  /** The column is all that {@code DISCARD} goes by, seconds later. */
  private void assertNeverDiscarded(boolean atRisk) {
    assertThat(rig.query("select 1 from backstop.message where overtaken")).isEmpty();
    assertThat(incident.letter("a").risks().contains(Risk.OVERTAKEN)).isEqualTo(atRisk);
  }

  private ProducerRecord<byte[], byte[]> record(int partition, int laterBy, String payload) {
    return new ProducerRecord<>(
        rig.channel.address, partition, now + laterBy, new byte[] {'a'}, payload.getBytes(UTF_8));
  }
}
