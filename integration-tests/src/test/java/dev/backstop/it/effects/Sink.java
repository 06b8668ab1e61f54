package dev.backstop.it.effects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Header;
import dev.backstop.OutgoingMessage;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.spi.Destination;
import dev.backstop.sqs.SqsDestination;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;

/** A topic or queue that is published to, read with the broker's own client. */
public final class Sink implements AutoCloseable {
  public record Arrival(String key, String payload, List<Header> headers, long timestamp) {
    List<String> header(String name) {
      return headers.stream()
          .filter(header -> header.name().equals(name))
          .map(header -> header.text().orElse(null))
          .toList();
    }

    public String id() {
      assertThat(header(OutgoingMessage.ID_HEADER)).hasSize(1);
      return header(OutgoingMessage.ID_HEADER).get(0);
    }
  }

  public final Destination destination;
  private final String address;
  private final KafkaConsumer<byte[], byte[]> kafka;
  private final List<Arrival> arrivals = new ArrayList<>();

  public static Sink on(Broker broker) {
    return broker == Broker.KAFKA
        ? new Sink(Servers.createTopic(2), Map.of())
        : new Sink(new Channel(broker).address);
  }

  /** With compression on, only the broker can tell that a record is over its limit. */
  static Sink refusingOver(int compressedBytes) {
    return new Sink(
        Servers.createTopic(1, Map.of("max.message.bytes", Integer.toString(compressedBytes))),
        Map.of("compression.type", "gzip", "batch.size", 0));
  }

  static String incompressible(int length) {
    return new Random(1)
        .ints(length, '0', 'z')
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }

  private Sink(String topic, Map<String, ?> producer) {
    address = topic;
    destination =
        KafkaDestination.builder()
            .bootstrapServers(Servers.bootstrapServers())
            .topic(topic)
            .properties(producer)
            .build();
    kafka =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                Servers.bootstrapServers(),
                "auto.offset.reset",
                "earliest",
                "fetch.max.wait.ms",
                50),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    kafka.assign(
        kafka.partitionsFor(topic).stream()
            .map(info -> new TopicPartition(topic, info.partition()))
            .toList());
  }

  private Sink(String queueUrl) {
    address = queueUrl;
    destination = SqsDestination.builder().client(Servers.sqsClient()).queueUrl(queueUrl).build();
    kafka = null;
  }

  /** Everything that has arrived so far. */
  public List<Arrival> read() {
    if (kafka == null) {
      readQueue();
    } else {
      kafka.poll(Duration.ofMillis(50)).forEach(record -> arrivals.add(arrival(record)));
    }
    return List.copyOf(arrivals);
  }

  public List<Arrival> await(int count) {
    Rig.await(() -> assertThat(read()).hasSizeGreaterThanOrEqualTo(count));
    return read();
  }

  private void readQueue() {
    SqsClient sqs = Servers.sqsClient();
    var reply =
        sqs.receiveMessage(
            receive ->
                receive
                    .queueUrl(address)
                    .maxNumberOfMessages(10)
                    .messageAttributeNames("All")
                    .messageSystemAttributeNames(MessageSystemAttributeName.ALL));
    for (var message : reply.messages()) {
      arrivals.add(
          new Arrival(
              message.attributes().get(MessageSystemAttributeName.MESSAGE_GROUP_ID),
              message.body(),
              message.messageAttributes().entrySet().stream()
                  .map(
                      attribute ->
                          Header.of(attribute.getKey(), attribute.getValue().stringValue()))
                  .toList(),
              Long.parseLong(message.attributes().get(MessageSystemAttributeName.SENT_TIMESTAMP))));
      sqs.deleteMessage(delete -> delete.queueUrl(address).receiptHandle(message.receiptHandle()));
    }
  }

  private static Arrival arrival(ConsumerRecord<byte[], byte[]> record) {
    return new Arrival(
        text(record.key()),
        text(record.value()),
        Stream.of(record.headers().toArray())
            .map(header -> Header.ofBytes(header.key(), header.value()))
            .toList(),
        record.timestamp());
  }

  private static String text(byte[] bytes) {
    return bytes == null ? null : new String(bytes, UTF_8);
  }

  @Override
  public void close() {
    if (kafka != null) {
      kafka.close();
    }
  }
}
