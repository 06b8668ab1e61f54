package dev.backstop.benchmarks.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.OutgoingMessage;
import dev.backstop.testkit.internal.FaultProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Three topics, each replicated to all three nodes. */
final class KafkaChannel implements Channel {
  private static final int PARTITIONS = 6;

  private final KafkaCluster cluster;
  private final KafkaProducer<String, String> producer;

  KafkaChannel(KafkaCluster cluster) throws InterruptedException, TimeoutException {
    this.cluster = cluster;
    cluster.createTopic(IN, PARTITIONS);
    cluster.createTopic(REFUNDS, PARTITIONS);
    cluster.createTopic(OUT, PARTITIONS);
    cluster.awaitInSync();
    producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", cluster.direct(), "acks", "all"),
            new StringSerializer(),
            new StringSerializer());
  }

  @Override
  public Broker broker() {
    return Broker.KAFKA;
  }

  @Override
  public boolean send(List<Event> events) throws Exception {
    List<Future<?>> sends = new ArrayList<>();
    for (Event event : events) {
      sends.add(producer.send(new ProducerRecord<>(event.topic(), event.key(), event.payload())));
    }
    for (Future<?> send : sends) {
      send.get();
    }
    return true;
  }

  @Override
  public long backlog() throws Exception {
    Map<TopicPartition, OffsetAndMetadata> committed =
        cluster
            .admin()
            .listConsumerGroupOffsets(broker().label())
            .partitionsToOffsetAndMetadata()
            .get();
    long backlog = 0;
    Map<TopicPartition, Long> ends = ends(IN);
    ends.putAll(ends(REFUNDS));
    for (Map.Entry<TopicPartition, Long> end : ends.entrySet()) {
      OffsetAndMetadata offset = committed.get(end.getKey());
      backlog += end.getValue() - (offset == null ? 0 : offset.offset());
    }
    return backlog;
  }

  @Override
  public List<Evidence.Published> published() throws InterruptedException, TimeoutException {
    List<Evidence.Published> published = new ArrayList<>();
    for (ConsumerRecord<String, String> record : read(OUT)) {
      Header id = record.headers().lastHeader(OutgoingMessage.ID_HEADER);
      published.add(
          new Evidence.Published(
              Publication.parse(record.key(), record.value()),
              id == null ? "" : new String(id.value(), UTF_8),
              record.timestamp()));
    }
    return published;
  }

  @Override
  public List<Replays.Delivered> delivered() throws InterruptedException, TimeoutException {
    List<Replays.Delivered> delivered = new ArrayList<>();
    for (String topic : List.of(IN, REFUNDS)) {
      for (ConsumerRecord<String, String> record : read(topic)) {
        delivered.add(
            new Replays.Delivered(
                new Replays.Position(topic, record.partition(), record.offset()),
                Event.parse(record.value()).id(),
                record.timestamp()));
      }
    }
    return delivered;
  }

  @Override
  public String addressFor(int slot) {
    return cluster.proxied();
  }

  @Override
  public List<FaultProxy> proxiesFor(int slot) {
    return cluster.proxies();
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  private List<ConsumerRecord<String, String>> read(String topic)
      throws InterruptedException, TimeoutException {
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    try (KafkaConsumer<String, String> reader =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                cluster.direct(),
                "auto.offset.reset",
                "earliest",
                "max.poll.records",
                100_000),
            new StringDeserializer(),
            new StringDeserializer())) {
      reader.assign(partitions(topic));
      Await.until(
          "the end of " + topic,
          () -> {
            Map<TopicPartition, Long> ends = ends(topic);
            reader.poll(Duration.ofSeconds(1)).forEach(records::add);
            return ends.entrySet().stream()
                .allMatch(end -> reader.position(end.getKey()) >= end.getValue());
          });
    }
    return records;
  }

  private Map<TopicPartition, Long> ends(String topic) throws Exception {
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    partitions(topic).forEach(partition -> latest.put(partition, OffsetSpec.latest()));
    Map<TopicPartition, Long> ends = new HashMap<>();
    cluster
        .admin()
        .listOffsets(latest)
        .all()
        .get()
        .forEach((partition, end) -> ends.put(partition, end.offset()));
    return ends;
  }

  private static List<TopicPartition> partitions(String topic) {
    return IntStream.range(0, PARTITIONS)
        .mapToObj(index -> new TopicPartition(topic, index))
        .toList();
  }
}
