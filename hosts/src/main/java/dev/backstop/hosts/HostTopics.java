package dev.backstop.hosts;

import dev.backstop.testkit.LocalKafka;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;

/** Two Kafka topics of one partition each. */
final class HostTopics implements HostBroker {
  private final String servers;
  private final TopicPartition in;
  private final TopicPartition out;
  private final Admin admin;
  private final KafkaProducer<String, String> producer;

  HostTopics(LocalKafka kafka, String application) {
    servers = kafka.bootstrapServers();
    in = new TopicPartition(application + "-in", 0);
    out = new TopicPartition(application + "-out", 0);
    kafka.createTopic(in.topic(), 1);
    kafka.createTopic(out.topic(), 1);
    Map<String, Object> settings = Map.of("bootstrap.servers", servers);
    admin = Admin.create(settings);
    producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  @Override
  public Map<String, String> environment() {
    return Map.of("BROKER", "kafka", "KAFKA", servers, "IN", in.topic(), "OUT", out.topic());
  }

  @Override
  public void send(String payload) throws Exception {
    producer.send(new ProducerRecord<>(in.topic(), payload)).get();
  }

  @Override
  public long unacknowledged() throws Exception {
    OffsetAndMetadata committed =
        admin
            .listConsumerGroupOffsets(HostScenario.CONSUMER)
            .partitionsToOffsetAndMetadata()
            .get()
            .get(in);
    return end(in) - (committed == null ? 0 : committed.offset());
  }

  @Override
  public long published() throws Exception {
    return end(out);
  }

  @Override
  public void close() {
    producer.close();
    admin.close();
  }

  private long end(TopicPartition partition) throws Exception {
    return admin
        .listOffsets(Map.of(partition, OffsetSpec.latest()))
        .partitionResult(partition)
        .get()
        .offset();
  }
}
