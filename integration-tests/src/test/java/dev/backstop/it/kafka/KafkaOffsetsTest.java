package dev.backstop.it.kafka;

import static dev.backstop.it.kafka.TestTopic.numbers;
import static dev.backstop.it.support.ManualIntake.await;
import static dev.backstop.it.support.ManualIntake.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Header;
import dev.backstop.Origin;
import dev.backstop.it.support.ManualIntake;
import dev.backstop.kafka.KafkaSource.StartFrom;
import dev.backstop.spi.Delivery;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Source;
import dev.backstop.testkit.internal.Topics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class KafkaOffsetsTest {
  private final TestTopic topic = new TestTopic(1);

  @AfterEach
  void closeClients() {
    topic.close();
  }

  @Test
  void aSlowRecordHoldsTheCheckpointButNotItsPartition() throws Exception {
    topic.sendNumbers(0, 12_000);
    try (ManualIntake intake = allBut("7").open(topic.source().build())) {
      List<Delivery> deliveries = intake.awaitDeliveries(12_000);
      await().until(topic::committed, offset -> offset >= 7);
      await().until(() -> intake.gauge("backstop.backlog.age") > 0);
      assertThat(topic.committed()).isEqualTo(7);
      assertThat(intake.texts()).isEqualTo(numbers(0, 12_000));

      intake.acknowledge(deliveries.get(7));
      await().until(topic::committed, offset -> offset == 12_000);
      await().until(() -> intake.gauge("backstop.backlog.age") == 0);
    }
  }

  @Test
  void closingCommitsWhatWasAcknowledgedAndLeavesNoSuspects() throws Exception {
    topic.sendNumbers(0, 9);
    ManualIntake first = topic.intake().open(topic.source().build());
    List<Delivery> deliveries = first.awaitDeliveries(9);
    first.receiver().stop();
    deliveries.subList(0, 4).forEach(first::acknowledge);
    first.close();

    assertThat(first.meterRegistry().getMeters()).isEmpty();
    assertThat(topic.commit().offset()).isEqualTo(4);
    assertThat(topic.commit().leaderEpoch()).isPresent();
    try (ManualIntake second = topic.intake().open(topic.source().build())) {
      assertThat(second.awaitDeliveries(5)).noneMatch(Delivery::suspect);
      assertThat(second.texts()).isEqualTo(numbers(4, 9));
    }
  }

  @Test
  void aRecordStillRunningAtCloseIsTheOnlySuspect() throws Exception {
    topic.sendNumbers(0, 9);
    try (ManualIntake first =
        topic.intake().releasingIfRevoked(d -> !text(d).equals("5")).open(topic.source().build())) {
      first.awaitDeliveries(9);
    }
    try (ManualIntake second = topic.intake().open(topic.source().build())) {
      assertThat(second.awaitDeliveries(9))
          .filteredOn(Delivery::suspect)
          .map(ManualIntake::text)
          .containsExactly("5");
    }
  }

  @Test
  void whatADeadOwnerMayHaveHeldStaysSuspectThroughCleanRestarts() throws Exception {
    topic.sendNumbers(0, 10);
    AtomicReference<OffsetAndMetadata> atFirstDelivery = new AtomicReference<>();
    ManualIntake doomed =
        topic.intake().acknowledging(d -> !atFirstDelivery.compareAndSet(null, currentCommit()));
    try (doomed) {
      doomed.open(topic.source().build()).awaitDeliveries(10);
    }
    topic.setCommit(atFirstDelivery.get()); // as if its first record had killed it

    try (ManualIntake heir = topic.intake().open(topic.source().build())) {
      assertThat(heir.awaitDeliveries(10)).allMatch(Delivery::suspect);
      topic.sendNumbers(10, 12);
      assertThat(heir.awaitDeliveries(12).subList(10, 12)).noneMatch(Delivery::suspect);
      heir.deliveries().subList(0, 8).forEach(heir::acknowledge);
    }
    try (ManualIntake next = topic.intake().open(topic.source().build())) {
      assertThat(next.awaitDeliveries(4))
          .map(Delivery::suspect)
          .containsExactly(true, true, false, false);
    }
  }

  @Test
  void takesOverAnotherClientsOffsetsWithoutSuspicion() throws Exception {
    topic.sendNumbers(0, 5);
    topic.setCommit(new OffsetAndMetadata(3, "written by another client"));
    try (ManualIntake intake = topic.intake().open(topic.source().build())) {
      assertThat(intake.awaitDeliveries(2)).noneMatch(Delivery::suspect);
      assertThat(intake.texts()).containsExactly("3", "4");
    }
  }

  @Test
  void aReleasedRecordComesAgainAheadOfLaterOnes() throws Exception {
    topic.sendNumbers(0, 3);
    try (ManualIntake intake = topic.intake().open(topic.source().build())) {
      List<Delivery> first = intake.awaitDeliveries(3);
      intake.acknowledge(first.get(0));
      intake.release(first.get(1));

      intake.awaitDeliveries(5);
      assertThat(intake.texts()).containsExactly("0", "1", "2", "1", "2");
      assertThat(first.get(2).revoked()).isTrue();
    }
  }

  @Test
  void skipsAbortedRecordsAndCommitsPastTransactionMarkers() throws Exception {
    try (KafkaProducer<byte[], byte[]> producer =
        topic.newProducer(Map.of("transactional.id", topic.name))) {
      producer.initTransactions();
      for (String value : List.of("kept", "aborted", "also kept", "aborted")) {
        producer.beginTransaction();
        producer.send(topic.record("key", value)).get();
        if (value.equals("aborted")) {
          producer.abortTransaction();
        } else {
          producer.commitTransaction();
        }
      }
    }
    try (ManualIntake intake = allBut().open(topic.source().build())) {
      await().until(topic::committed, offset -> offset == 8);
      assertThat(intake.texts()).containsExactly("kept", "also kept");
    }
  }

  @Test
  void countsOffsetsThatExpiredUnreadAndResumesAtTheEarliest() throws Exception {
    topic.sendNumbers(0, 10);
    topic.setCommit(new OffsetAndMetadata(2));
    topic.deleteBefore(7);
    try (ManualIntake intake = allBut().open(topic.source().startFrom(StartFrom.LATEST).build())) {
      await().until(topic::committed, offset -> offset == 10);
      assertThat(intake.texts()).containsExactly("7", "8", "9");
      assertThat(intake.counter("backstop.offsets.skipped")).isEqualTo(5);
      assertThat(intake.counter("backstop.offsets.resets")).isEqualTo(1);
    }
  }

  @Test
  void retentionPassingAnUnfinishedRecordNeitherRevokesItNorStallsTheCheckpoint() throws Exception {
    topic.sendNumbers(0, 2);
    try (ManualIntake intake = allBut("0").open(topic.source().build())) {
      Delivery slow = intake.awaitDeliveries(2).get(0);
      topic.deleteBefore(2);
      topic.sendNumbers(2, 4);
      intake.awaitDeliveries(4);

      assertThat(slow.revoked()).isFalse();
      intake.acknowledge(slow);
      await().until(topic::committed, offset -> offset == 4);
      assertThat(intake.counter("backstop.offsets.skipped")).isZero();
    }
  }

  @Test
  void anOffsetBeyondTheLogIsReportedAndTheLogReadAgain() throws Exception {
    topic.sendNumbers(0, 3);
    topic.setCommit(new OffsetAndMetadata(500));
    try (ManualIntake intake = allBut().open(topic.source().build())) {
      await().until(topic::committed, offset -> offset == 3);
      assertThat(intake.texts()).isEqualTo(numbers(0, 3));
      assertThat(intake.counter("backstop.offsets.resets")).isEqualTo(1);
    }
  }

  @Test
  void readsARecreatedTopicFromItsBeginningEvenIfItIsLongerNow() throws Exception {
    topic.sendNumbers(0, 3);
    try (ManualIntake intake = allBut().open(topic.source().build())) {
      intake.awaitDeliveries(3);
      intake.room(false);
      topic.sendNumbers(3, 4);
      await().until(() -> intake.gauge("backstop.backlog.age") > 0); // now it fetches no more
      topic.admin.deleteTopics(List.of(topic.name)).all().get();
      Topics.create(topic.bootstrapServers, topic.name, 1, Map.of());
      topic.sendNumbers(100, 110);
      intake.room(true);

      await().untilAsserted(() -> assertThat(intake.texts()).containsAll(numbers(100, 110)));
      await().until(topic::committed, offset -> offset == 10);
    }
  }

  @Test
  void startingFromLatestSkipsHistoryOnlyOnce() throws Exception {
    topic.sendNumbers(0, 3);
    Source latest = topic.source().startFrom(StartFrom.LATEST).build();
    try (ManualIntake first = allBut().open(latest)) {
      await().until(topic::committed, offset -> offset == 3);
      assertThat(first.deliveries()).isEmpty();
    }
    topic.sendNumbers(3, 5);
    try (ManualIntake second = allBut().open(latest)) {
      second.awaitDeliveries(2);
      assertThat(second.texts()).containsExactly("3", "4");
    }
  }

  @Test
  void readsSeveralTopicsAndReportsTheirWholeBacklog() throws Exception {
    try (TestTopic other = new TestTopic(2)) {
      topic.sendNumbers(0, 3);
      other.sendNumbers(3, 10);
      try (ManualIntake intake =
          allBut().room(false).open(topic.source().topics(topic.name, other.name).build())) {
        await().until(() -> intake.gauge("backstop.backlog") == 10);
        assertThat(intake.deliveries()).isEmpty();

        intake.room(true);
        await().until(topic::committed, offset -> offset == 10);
        assertThat(intake.texts()).containsExactlyInAnyOrderElementsOf(numbers(0, 10));
      }
    }
  }

  @Test
  void keepsNullsAndRepeatedHeadersAsTheyAre() throws Exception {
    ProducerRecord<byte[], byte[]> odd = topic.record(null, null);
    odd.headers().add("b", new byte[] {0, -1}).add("a", null).add("b", new byte[0]);
    topic.send(List.of(odd, topic.record("", "")));
    try (ManualIntake intake = allBut().open(topic.source().build())) {
      RawMessage nulls = intake.awaitDeliveries(2).get(0).message();
      RawMessage empties = intake.deliveries().get(1).message();

      assertThat(nulls.key()).isNull();
      assertThat(nulls.payload()).isNull();
      assertThat(nulls.headers())
          .containsExactly(
              Header.ofBytes("b", new byte[] {0, -1}),
              Header.ofBytes("a", null),
              Header.of("b", ""));
      assertThat(empties.key()).isEmpty();
      assertThat(empties.payload()).isEmpty();
      assertThat(empties.origin()).isEqualTo(Origin.kafka(topic.name, 0, 1));
    }
  }

  private ManualIntake allBut(String... held) {
    return topic.intake().acknowledging(d -> held.length == 0 || !List.of(held).contains(text(d)));
  }

  private OffsetAndMetadata currentCommit() {
    try {
      return topic.commit();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
