package dev.backstop.it.kafka;

import static dev.backstop.it.kafka.TestTopic.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.Origin;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.kafka.KafkaDeadLetters;
import dev.backstop.spi.DeadLetterSource;
import dev.backstop.spi.RawMessage;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Imported;
import dev.backstop.triage.Operator;
import dev.backstop.triage.TriageException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Imports from a dead-letter topic that several consumer groups write to. */
class KafkaSharedDeadLettersTest {
  private final Rig rig = new Rig(Broker.KAFKA);
  private final TestTopic topic = rig.closing(new TestTopic(1));
  private final long now = System.currentTimeMillis();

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

  /** Version 0.1.0 knew neither tool, and stored such a record under its place in this topic. */
  @Test
  void aRecordThatWasImportedWithoutItsOriginIsNotImportedAgainUnderIt() throws Exception {
    for (String offset : List.of("1", "2", "3")) {
      ProducerRecord<byte[], byte[]> record =
          new ProducerRecord<>(topic.name, 0, now, bytes("a"), bytes("a-" + offset));
      record
          .headers()
          .add("dead-letter-topic", bytes("payments"))
          .add("dead-letter-partition", bytes("0"))
          .add("dead-letter-offset", bytes(offset));
      topic.send(List.of(record));
    }
    Operator operator = rig.store.triage().as("operator");
    importByPlace(0, "a-1");
    operator.discard(Filter.all().consumer(rig.name), "done by other means");
    importByPlace(1, "a-2");

    assertThat(importFrom(letters())).isEqualTo(new Imported(1, 2));
    assertThat(rig.stored("dead")).containsExactly("a-2", "a-3");
  }

  private void importByPlace(long offset, String payload) {
    RawMessage message =
        new RawMessage(
            Origin.kafka(topic.name, 0, offset), bytes("a"), bytes(payload), List.of(), now, null);
    DeadLetterSource release =
        new DeadLetterSource() {
          @Override
          public String name() {
            return "kafka:" + topic.name;
          }

          @Override
          public void drain(String consumer, Consumer<List<Entry>> store) {
            store.accept(
                List.of(new Entry(message, null, "No header says why it failed", null, 0)));
          }
        };
    rig.store.triage().as("operator").importFrom(release, rig.name, "moving");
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
