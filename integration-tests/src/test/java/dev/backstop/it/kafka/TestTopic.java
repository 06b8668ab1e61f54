package dev.backstop.it.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.it.support.ManualIntake;
import dev.backstop.it.support.Servers;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.testkit.internal.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A new topic and a new group, with plain clients to write to one and look at the other. */
final class TestTopic implements AutoCloseable {
  final String bootstrapServers;
  final String name = Servers.uniqueName("topic");
  final String group = Servers.uniqueName("group");
  final Admin admin;
  private final KafkaProducer<byte[], byte[]> producer;

  TestTopic(int partitions) {
    this(Servers.bootstrapServers(), partitions, Map.of());
  }

  TestTopic(String bootstrapServers, int partitions, Map<String, String> config) {
    this.bootstrapServers = bootstrapServers;
    Topics.create(bootstrapServers, name, partitions, config);
    admin = Admin.create(Map.of("bootstrap.servers", bootstrapServers));
    producer =
        newProducer(
            Map.of("enable.idempotence", "false", "max.in.flight.requests.per.connection", "1"));
  }

  KafkaProducer<byte[], byte[]> newProducer(Map<String, String> more) {
    Map<String, Object> properties = new HashMap<>(more);
    properties.put("bootstrap.servers", bootstrapServers);
    return new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
  }

  KafkaSource.Builder source() {
    return KafkaSource.builder()
        .bootstrapServers(bootstrapServers)
        .topics(name)
        .groupId(group)
        .properties(Map.of("fetch.max.wait.ms", 50, "heartbeat.interval.ms", 200));
  }

  ManualIntake intake() {
    return new ManualIntake(group);
  }

  ProducerRecord<byte[], byte[]> record(String key, String value) {
    return new ProducerRecord<>(name, bytes(key), bytes(value));
  }

  static byte[] bytes(String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }

  static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(Integer::toString).toList();
  }

  /** Sends the numbers from {@code from} up to {@code to}, each as its own key and value. */
  void sendNumbers(int from, int to) throws Exception {
    send(numbers(from, to).stream().map(number -> record(number, number)).toList());
  }

  void send(List<ProducerRecord<byte[], byte[]>> records) throws Exception {
    List<Future<?>> sent = new ArrayList<>();
    records.forEach(record -> sent.add(producer.send(record)));
    for (Future<?> each : sent) {
      each.get();
    }
  }

  Map<TopicPartition, OffsetAndMetadata> commits() throws Exception {
    return admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get();
  }

  OffsetAndMetadata commit() throws Exception {
    return commits().get(new TopicPartition(name, 0));
  }

  /** The sum of the group's offsets over all partitions. */
  long committed() throws Exception {
    return commits().values().stream().mapToLong(OffsetAndMetadata::offset).sum();
  }

  void setCommit(OffsetAndMetadata offset) throws Exception {
    admin.alterConsumerGroupOffsets(group, Map.of(new TopicPartition(name, 0), offset)).all().get();
  }

  void deleteBefore(long offset) throws Exception {
    admin
        .deleteRecords(Map.of(new TopicPartition(name, 0), RecordsToDelete.beforeOffset(offset)))
        .all()
        .get();
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
    admin.close(Duration.ZERO);
  }
}
