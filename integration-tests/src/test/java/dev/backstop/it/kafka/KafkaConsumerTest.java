package dev.backstop.it.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.MessageHandler;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.ManualIntake;
import dev.backstop.it.support.Rig;
import dev.backstop.kafka.KafkaDecoder;
import dev.backstop.spi.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whole consumers, with a store and handlers, on Kafka. */
class KafkaConsumerTest {
  private final Rig rig = new Rig(Broker.KAFKA);
  private final TestTopic topic = rig.closing(new TestTopic(4));

  @AfterEach
  void close() {
    rig.close();
  }

  @ParameterizedTest
  @EnumSource
  void appliesEachRecordOnceAndInOrderWhileMembersJoinAndLeave(Protocol protocol) throws Exception {
    Source source = protocol.source(topic).build();
    List<String> sent = new ArrayList<>();
    BackstopConsumer first = joinUnderLoad(source, sent);
    BackstopConsumer second = joinUnderLoad(source, sent);
    sendMore(sent);
    first.close();
    joinUnderLoad(source, sent);
    sendMore(sent);
    second.close();

    ManualIntake.await().until(topic::committed, offset -> offset == sent.size());
    rig.awaitLedger(sent);
    assertThat(rig.stored("dead")).isEmpty();
  }

  /** Starts a member, and keeps work coming until it has a share. */
  private BackstopConsumer joinUnderLoad(Source source, List<String> sent) {
    AtomicBoolean working = new AtomicBoolean();
    MessageHandler<String> handler =
        (message, ctx) -> {
          working.set(true);
          Thread.sleep(2); // so that every rebalance finds records running and records waiting
          Rig.BOOKING.handle(message, ctx);
        };
    BackstopConsumer member = rig.start(rig.consumer(handler).source(source).concurrency(8));
    Rig.await(
        () -> {
          sendMore(sent);
          assertThat(working).isTrue();
        });
    return member;
  }

  private void sendMore(List<String> sent) throws Exception {
    List<String> more =
        IntStream.range(sent.size(), sent.size() + 120)
            .mapToObj(i -> "k" + i % 24 + "-" + i)
            .toList();
    topic.send(more.stream().map(payload -> topic.record(Rig.keyOf(payload), payload)).toList());
    sent.addAll(more);
  }

  @Test
  void aHandlerThatOutlastsThePollIntervalRunsOnce() throws Exception {
    AtomicInteger runs = new AtomicInteger();
    MessageHandler<String> slow =
        (message, ctx) -> {
          runs.incrementAndGet();
          Thread.sleep(2_500);
          Rig.BOOKING.handle(message, ctx);
        };
    topic.send(List.of(topic.record("a", "a-1")));
    rig.start(
        rig.consumer(slow)
            .source(topic.source().properties(Map.of("max.poll.interval.ms", 2_000)).build()));

    ManualIntake.await().until(topic::committed, offset -> offset == 1);
    rig.awaitLedger("a-1");
    assertThat(runs).hasValue(1);
  }

  @Test
  void aDeserializerSeesTopicAndHeadersAndItsFailureIsADeadLetter() throws Exception {
    StringDeserializer versioned =
        new StringDeserializer() {
          @Override
          public String deserialize(String source, Headers headers, byte[] data) {
            byte[] version = headers.lastHeader("version").value();
            return source + ":" + new String(version, UTF_8) + ":" + deserialize(source, data);
          }
        };
    ProducerRecord<byte[], byte[]> sound = topic.record("a", "sound");
    sound.headers().add("version", TestTopic.bytes("2"));
    topic.send(List.of(topic.record("a", "unversioned"), sound));
    rig.start(rig.consumer(KafkaDecoder.of(versioned), Rig.BOOKING).source(topic.source().build()));

    rig.awaitLedger(topic.name + ":2:sound");
    assertThat(rig.stored("dead")).containsExactly("unversioned");
  }
}
