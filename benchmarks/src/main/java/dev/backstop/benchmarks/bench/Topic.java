package dev.backstop.benchmarks.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import dev.backstop.testkit.LocalKafka;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A topic of numbered events. It is filled once, and each run reads its tail as a new group. */
final class Topic {
  private static final AtomicInteger names = new AtomicInteger();

  private final String broker;
  private final String name = "events-" + names.incrementAndGet();
  private final int keys;
  private int size;

  Topic(LocalKafka kafka, int keys) {
    this.broker = kafka.bootstrapServers();
    this.keys = keys;
    kafka.createTopic(name, RunSpec.Source.PARTITIONS);
  }

  /** A new group that has the last so many events before it. Adds events if there are too few. */
  Feed tail(int count) throws InterruptedException {
    if (size < count) {
      try (Producer<byte[], byte[]> producer = producer(20)) {
        while (size < count) {
          sendNext(producer);
        }
      }
    }
    long[] passed = new long[RunSpec.Source.PARTITIONS];
    for (int number = 0; number < size - count; number++) {
      passed[LedgerEvent.accountOf(number, keys) % passed.length]++;
    }
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    for (int partition = 0; partition < passed.length; partition++) {
      offsets.put(new TopicPartition(name, partition), new OffsetAndMetadata(passed[partition]));
    }
    String group = "run-" + names.incrementAndGet();
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker))) {
      admin.alterConsumerGroupOffsets(group, offsets).all().get();
    } catch (ExecutionException e) {
      throw new IllegalStateException("could not create group " + group, e);
    }
    return new Feed(new RunSpec.Source(broker, name, group), size - count, count);
  }

  Producer<byte[], byte[]> producer(int lingerMillis) {
    return new KafkaProducer<>(
        Map.of("bootstrap.servers", broker, "linger.ms", lingerMillis, "batch.size", 64 << 10),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }

  void sendNext(Producer<byte[], byte[]> producer) {
    int account = LedgerEvent.accountOf(size, keys);
    producer.send(
        new ProducerRecord<>(
            name,
            account % RunSpec.Source.PARTITIONS,
            ("account-" + account).getBytes(UTF_8),
            LedgerEvent.json(size++, keys)));
  }
}
