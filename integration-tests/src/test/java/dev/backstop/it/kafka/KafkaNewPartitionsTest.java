package dev.backstop.it.kafka;

import static dev.backstop.it.kafka.TestTopic.bytes;
import static dev.backstop.it.support.ManualIntake.await;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.backstop.it.support.ManualIntake;
import dev.backstop.kafka.KafkaSource.StartFrom;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

class KafkaNewPartitionsTest {
  private final TestTopic topic = new TestTopic(1);
  private final Logger logger = (Logger) LoggerFactory.getLogger("dev.backstop.kafka");
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();

  @BeforeEach
  void listen() {
    log.list = new CopyOnWriteArrayList<>();
    log.start();
    logger.addAppender(log);
  }

  @AfterEach
  void close() {
    logger.detachAppender(log);
    topic.close();
  }

  /** Kafka's client alone would take five minutes, longer than we wait. */
  @Tag("compat-kafka")
  @ParameterizedTest
  @EnumSource(names = {"EAGER", "KIP_848"})
  void aPartitionAddedWhileItRunsIsReadInFullWithAWarning(Protocol protocol) throws Exception {
    try (ManualIntake intake =
        topic.intake().open(protocol.source(topic).startFrom(StartFrom.LATEST).build())) {
      await().until(() -> topic.commit() != null);
      addPartition();
      try (var producer = topic.newProducer(Map.of())) {
        producer.send(new ProducerRecord<>(topic.name, 1, bytes("k"), bytes("moved"))).get();
      }

      intake.awaitDeliveries(1);
      assertThat(intake.texts()).containsExactly("moved");
      await().until(() -> !warnings().isEmpty());
      assertThat(warnings()).singleElement().asString().contains("2 partitions", "order");
    }
  }

  @Test
  void aPartitionAddedWhileItWasStoppedIsWarnedOfAtTheStart() throws Exception {
    try (ManualIntake intake = topic.intake().open(topic.source().build())) {
      await().until(() -> topic.commit() != null && intake.gauge("backstop.backlog") == 0);
    }
    assertThat(warnings()).isEmpty();
    addPartition();

    try (ManualIntake intake = topic.intake().open(topic.source().build())) {
      await().until(() -> intake.gauge("backstop.backlog") == 0);
      assertThat(warnings()).singleElement().asString().contains("2 partitions", "order");
    }
  }

  private void addPartition() throws Exception {
    topic.admin.createPartitions(Map.of(topic.name, NewPartitions.increaseTo(2))).all().get();
    await()
        .until(
            () -> topic.admin.describeTopics(List.of(topic.name)).allTopicNames().get(),
            topics -> topics.get(topic.name).partitions().size() == 2);
  }

  private List<String> warnings() {
    return log.list.stream()
        .filter(event -> event.getLevel().equals(Level.WARN))
        .map(ILoggingEvent::getFormattedMessage)
        .filter(line -> line.contains(topic.name))
        .toList();
  }
}
