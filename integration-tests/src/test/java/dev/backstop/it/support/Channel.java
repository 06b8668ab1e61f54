package dev.backstop.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.kafka.KafkaSource;
import dev.backstop.spi.Source;
import dev.backstop.sqs.SqsSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** A fresh topic or queue. */
public final class Channel {
  private static final int PARTITIONS = 3;

  public final Broker broker;

  /** The topic's name or the queue's URL. */
  public final String address;

  public Channel(Broker broker) {
    this(
        broker,
        switch (broker) {
          case KAFKA -> Servers.createTopic(PARTITIONS);
          case SQS_STANDARD -> Servers.createQueue();
          case SQS_FIFO -> Servers.createFifoQueue();
        });
  }

  public Channel(Broker broker, String address) {
    this.broker = broker;
    this.address = address;
  }

  /** A source that takes over quickly from a dead consumer. */
  public Source source() {
    return broker == Broker.KAFKA
        ? KafkaSource.builder()
            .bootstrapServers(Servers.bootstrapServers())
            .topics(address)
            .properties(Map.of("heartbeat.interval.ms", 300, "fetch.max.wait.ms", 100))
            .build()
        : SqsSource.builder()
            .client(Servers.sqsClient())
            .queueUrl(address)
            .waitTime(Duration.ofSeconds(1))
            .build();
  }

  /**
   * Reads the whole topic again, as a consumer does that has not heard of losing its partitions.
   */
  public Source sourceOfAnotherGroup() {
    return KafkaSource.builder()
        .bootstrapServers(Servers.bootstrapServers())
        .topics(address)
        .groupId(Servers.uniqueName("group"))
        .build();
  }

  /** Sends the payloads in order, each under the key that {@code keyOf} gives it. */
  public void send(List<String> payloads, UnaryOperator<String> keyOf) {
    if (broker == Broker.KAFKA) {
      send(
          payloads.stream()
              .map(
                  payload ->
                      new ProducerRecord<>(
                          address, keyOf.apply(payload).getBytes(UTF_8), payload.getBytes(UTF_8)))
              .toList());
      return;
    }
    for (int from = 0; from < payloads.size(); from += 10) {
      List<SendMessageBatchRequestEntry> entries = new ArrayList<>();
      for (String payload : payloads.subList(from, Math.min(payloads.size(), from + 10))) {
        var entry =
            SendMessageBatchRequestEntry.builder().id("m" + entries.size()).messageBody(payload);
        if (broker == Broker.SQS_FIFO) {
          entry
              .messageGroupId(keyOf.apply(payload))
              .messageDeduplicationId(UUID.randomUUID().toString());
        }
        entries.add(entry.build());
      }
      assertThat(
              Servers.sqsClient()
                  .sendMessageBatch(batch -> batch.queueUrl(address).entries(entries))
                  .failed())
          .isEmpty();
    }
  }

  /** Sends any Kafka records. */
  public static void send(List<ProducerRecord<byte[], byte[]>> records) {
    List<Future<?>> sent = new ArrayList<>();
    records.forEach(record -> sent.add(Clients.PRODUCER.send(record)));
    Clients.PRODUCER.flush();
    sent.forEach(Channel::join);
  }

  /** How many messages the broker would still deliver to this consumer. */
  public long unacknowledged(String consumer) {
    if (broker != Broker.KAFKA) {
      return Servers.sqsClient()
          .getQueueAttributes(
              get ->
                  get.queueUrl(address)
                      .attributeNames(
                          QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES,
                          QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE))
          .attributes()
          .values()
          .stream()
          .mapToLong(Long::parseLong)
          .sum();
    }
    var committed =
        join(Clients.ADMIN.listConsumerGroupOffsets(consumer).partitionsToOffsetAndMetadata());
    var latest =
        IntStream.range(0, PARTITIONS)
            .boxed()
            .collect(
                Collectors.toMap(
                    partition -> new TopicPartition(address, partition),
                    partition -> OffsetSpec.latest()));
    return join(Clients.ADMIN.listOffsets(latest).all()).entrySet().stream()
        .mapToLong(
            end ->
                end.getValue().offset()
                    - (committed.get(end.getKey()) == null
                        ? 0
                        : committed.get(end.getKey()).offset()))
        .sum();
  }

  private static <T> T join(Future<T> future) {
    try {
      return future.get();
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  private static final class Clients {
    static final Admin ADMIN =
        Admin.create(Map.of("bootstrap.servers", Servers.bootstrapServers()));
    static final KafkaProducer<byte[], byte[]> PRODUCER =
        new KafkaProducer<>(
            Map.of(
                "bootstrap.servers",
                Servers.bootstrapServers(),
                "max.request.size",
                40 << 20,
                "buffer.memory",
                64 << 20,
                // A fresh topic can refuse the first batch, and later ones must not pass it.
                "max.in.flight.requests.per.connection",
                1),
            new ByteArraySerializer(),
            new ByteArraySerializer());
  }
}
