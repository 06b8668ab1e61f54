package dev.backstop.it.kafka;

import static dev.backstop.it.kafka.TestTopic.bytes;
import static dev.backstop.it.kafka.TestTopic.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.Header;
import dev.backstop.Origin;
import dev.backstop.kafka.KafkaDeadLetters;
import dev.backstop.spi.DeadLetterSource;
import dev.backstop.spi.DeadLetterSource.Entry;
import dev.backstop.spi.RawMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class KafkaDeadLettersTest {
  private final TestTopic letters = new TestTopic(1);
  private final DeadLetterSource source =
      KafkaDeadLetters.builder()
          .bootstrapServers(letters.bootstrapServers)
          .topic(letters.name)
          .properties(Map.of("max.poll.records", 4))
          .build();

  @AfterEach
  void closeClients() {
    letters.close();
  }

  @Test
  void resumesAtTheBatchThatWasNotStored() throws Exception {
    letters.sendNumbers(0, 10);
    List<Entry> stored = new ArrayList<>();
    assertThatThrownBy(
            () ->
                source.drain(
                    letters.group,
                    batch -> {
                      if (!stored.isEmpty()) {
                        throw new IllegalStateException("the store is down");
                      }
                      stored.addAll(batch);
                    }))
        .hasMessage("the store is down");
    source.drain(letters.group, stored::addAll);
    source.drain(letters.group, stored::addAll);

    assertThat(stored)
        .map(entry -> new String(entry.message().payload(), UTF_8))
        .isEqualTo(numbers(0, 10));
  }

  @Test
  void readsAShareGroupsRecordFromItsTopicOrSaysThatItIsLost() throws Exception {
    try (TestTopic payments = new TestTopic(1)) {
      ProducerRecord<byte[], byte[]> kept = payments.record("account", "kept");
      kept.headers().add("trace", bytes("t-1"));
      payments.send(List.of(payments.record("account", "expired"), kept));
      payments.deleteBefore(1);
      letters.send(
          List.of(letter(payments.name, 1), letter(payments.name, 0), letter("deleted", 0)));

      List<Entry> stored = new ArrayList<>();
      source.drain(letters.group, stored::addAll);

      RawMessage found = stored.get(0).message();
      assertThat(found.origin()).isEqualTo(Origin.kafka(payments.name, 0, 1));
      assertThat(found.key()).isEqualTo(bytes("account"));
      assertThat(found.payload()).isEqualTo(bytes("kept"));
      assertThat(found.headers()).containsExactly(Header.of("trace", "t-1"));
      assertThat(stored.subList(1, 3))
          .allSatisfy(
              lost -> {
                assertThat(lost.message().payload()).isEmpty();
                assertThat(lost.reason()).startsWith("The payload is lost");
              });
    }
  }

  private ProducerRecord<byte[], byte[]> letter(String topic, long offset) {
    ProducerRecord<byte[], byte[]> record = letters.record(null, null);
    record
        .headers()
        .add("__dlq.errors.topic", bytes(topic))
        .add("__dlq.errors.partition", bytes("0"))
        .add("__dlq.errors.offset", bytes(Long.toString(offset)));
    return record;
  }
}
