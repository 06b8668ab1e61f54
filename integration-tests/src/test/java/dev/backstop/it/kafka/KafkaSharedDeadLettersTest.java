package dev.backstop.it.kafka;

import static dev.backstop.it.kafka.TestTopic.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.kafka.KafkaDeadLetters;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Imported;
import dev.backstop.triage.TriageException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Imports from a dead-letter topic that several consumer groups write to. */
class KafkaSharedDeadLettersTest {
  private final Rig rig = new Rig(Broker.KAFKA);
  private final TestTopic topic = rig.closing(new TestTopic(1));

  @BeforeEach
  void registerTheConsumer() {
    rig.start(Rig.BOOKING).close();
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void showsTheGroupAndRefusesToGoOnOnceASecondOneAppears() throws Exception {
    send("ledger", "a-1");
    assertThat(importFrom(letters())).isEqualTo(new Imported(1, 0));

    send("mailer", "b-1", "b-2");
    assertThatThrownBy(() -> importFrom(letters()))
        .isInstanceOf(TriageException.class)
        .hasMessageContainingAll("'ledger' (1)", "'mailer' (2)", "--failed-in");
    assertThat(rig.stored("dead")).containsExactly("a-1");
    assertThat(rig.store.triage().list(Filter.all(), 0, 10).items())
        .map(DeadLetter::summary)
        .allMatch(summary -> summary.contains("group ledger"));
  }

  @Test
  void aChangeOfSelectionMissesNothingAndReadsNothingTwice() throws Exception {
    send("mailer", "m-1", "m-2", "m-3");
    send("ledger", "l-1");
    send(null, "n-1");
    send("mailer", "m-4");
    assertThat(letters().build().groups()).isEqualTo(Map.of("", 1L, "ledger", 1L, "mailer", 4L));

    assertThat(importFrom(letters().failedIn("legder"))).isEqualTo(new Imported(0, 0));
    assertThat(importFrom(letters().failedIn("ledger"))).isEqualTo(new Imported(1, 0));
    send("ledger", "l-2");
    assertThat(importFrom(letters().failedIn("ledger", ""))).isEqualTo(new Imported(2, 0));
    assertThat(rig.stored("dead")).containsExactly("l-1", "n-1", "l-2");

    assertThat(importFrom(letters().failedIn("mailer", "ledger"))).isEqualTo(new Imported(4, 0));
  }

  private KafkaDeadLetters.Builder letters() {
    return KafkaDeadLetters.builder()
        .bootstrapServers(topic.bootstrapServers)
        .topic(topic.name)
        .properties(Map.of("max.poll.records", 2));
  }

  private Imported importFrom(KafkaDeadLetters.Builder letters) {
    return rig.store.triage().as("operator").importFrom(letters.build(), rig.name, "moving");
  }

  private void send(String group, String... payloads) throws Exception {
    for (String payload : payloads) {
      ProducerRecord<byte[], byte[]> record = topic.record(Rig.keyOf(payload), payload);
      if (group != null) {
        record.headers().add("kafka_dlt-original-consumer-group", bytes(group));
      }
      topic.send(List.of(record));
    }
  }
}
