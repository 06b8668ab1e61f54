package dev.backstop.hosts.upgrade;

import static java.util.Objects.requireNonNull;

import dev.backstop.testkit.LocalKafka;
import dev.backstop.testkit.LocalSqs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** Sends payments to every lane at a steady pace, and some of them again much later. */
final class Traffic implements AutoCloseable {
  static final String RECEIPTS = "receipts";

  private static final int PARTITIONS = 6;
  private static final int ACCOUNTS = 200;
  private static final int EACH_TICK = 5;
  private static final Duration TICK = Duration.ofMillis(100);

  private final LocalSqs sqs;
  private final String queue;
  private final Map<String, Object> kafka;
  private final KafkaProducer<String, String> producer;
  private final ScheduledExecutorService ticks = Executors.newSingleThreadScheduledExecutor();
  private final Random random = new Random(1);
  private final List<Payment> sent = new ArrayList<>();
  private long copies;
  private @Nullable ScheduledFuture<?> sending;

  Traffic(LocalKafka broker, LocalSqs sqs) {
    this.sqs = sqs;
    queue = sqs.createQueue(Lane.SQS_BY_ID.consumer() + ".fifo", Map.of("FifoQueue", "true"));
    broker.createTopic(Lane.KAFKA_BY_ID.consumer(), PARTITIONS);
    broker.createTopic(Lane.KAFKA_BY_ORIGIN.consumer(), PARTITIONS);
    broker.createTopic(RECEIPTS, 1);
    kafka = Map.of("bootstrap.servers", broker.bootstrapServers());
    producer = new KafkaProducer<>(kafka, new StringSerializer(), new StringSerializer());
  }

  String queueUrl() {
    return queue;
  }

  void start() {
    sending = ticks.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Throws if a send has failed. */
  void stop() throws Exception {
    if (!requireNonNull(sending).cancel(false)) {
      sending.get();
    }
    ticks.submit(producer::flush).get();
  }

  synchronized List<Payment> sent() {
    return List.copyOf(sent);
  }

  synchronized long copies() {
    return copies;
  }

  /** How many messages, copies included, the consumers have yet to acknowledge. */
  long unacknowledged() throws Exception {
    String[] counts = {"ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"};
    long left =
        sqs
            .client()
            .getQueueAttributes(
                request -> request.queueUrl(queue).attributeNamesWithStrings(counts))
            .attributes()
            .values()
            .stream()
            .mapToLong(Long::parseLong)
            .sum();
    try (Admin admin = Admin.create(kafka)) {
      for (Lane lane : List.of(Lane.KAFKA_BY_ID, Lane.KAFKA_BY_ORIGIN)) {
        Map<TopicPartition, OffsetAndMetadata> committed =
            admin.listConsumerGroupOffsets(lane.consumer()).partitionsToOffsetAndMetadata().get();
        for (int number = 0; number < PARTITIONS; number++) {
          TopicPartition partition = new TopicPartition(lane.consumer(), number);
          long end =
              admin
                  .listOffsets(Map.of(partition, OffsetSpec.latest()))
                  .partitionResult(partition)
                  .get()
                  .offset();
          OffsetAndMetadata offset = committed.get(partition);
          left += end - (offset == null ? 0 : offset.offset());
        }
      }
    }
    return left;
  }

  /** The ids of the payments whose receipts were published. */
  Set<Long> receipts() {
    Set<Long> ids = new HashSet<>();
    List<TopicPartition> only = List.of(new TopicPartition(RECEIPTS, 0));
    try (KafkaConsumer<String, String> reader =
        new KafkaConsumer<>(kafka, new StringDeserializer(), new StringDeserializer())) {
      reader.assign(only);
      reader.seekToBeginning(only);
      long end = requireNonNull(reader.endOffsets(only).get(only.get(0)));
      while (reader.position(only.get(0)) < end) {
        reader.poll(TICK).forEach(receipt -> ids.add(Long.parseLong(receipt.value())));
      }
    }
    return ids;
  }

  @Override
  public void close() {
    ticks.shutdownNow();
    producer.close(Duration.ZERO);
  }

  private void tick() {
    List<SendMessageBatchRequestEntry> forSqs = new ArrayList<>();
    for (Payment payment : next()) {
      if (payment.lane().onKafka()) {
        var unused = // a record that is lost here shows as lost in the end
            producer.send(
                new ProducerRecord<>(payment.lane().consumer(), payment.account(), payment.json()));
      } else {
        String id = UUID.randomUUID().toString();
        forSqs.add(
            SendMessageBatchRequestEntry.builder()
                .id(id)
                .messageDeduplicationId(id)
                .messageGroupId(payment.account())
                .messageBody(payment.json())
                .build());
      }
    }
    sqs.client().sendMessageBatch(batch -> batch.queueUrl(queue).entries(forSqs));
  }

  private synchronized List<Payment> next() {
    int before = sent.size();
    for (Lane lane : Lane.values()) {
      for (int i = 0; i < EACH_TICK; i++) {
        sent.add(newPayment(sent.size(), lane));
      }
    }
    List<Payment> next = new ArrayList<>(sent.subList(before, sent.size()));
    for (int i = 0; i < 2; i++) {
      Payment again = sent.get(random.nextInt(sent.size()));
      if (again.lane().knowsProducersCopies()) {
        next.add(again);
        copies++;
      }
    }
    return next;
  }

  private Payment newPayment(long id, Lane lane) {
    int draw = random.nextInt(100);
    Payment.Fate fate =
        draw < 1
            ? Payment.Fate.REJECTED
            : draw < 4
                ? Payment.Fate.CHARGED
                : draw < 12 ? Payment.Fate.RETRIED : Payment.Fate.APPLIED;
    // A kill can leave a charge in doubt, which makes a dead letter too.
    boolean mayDie = fate == Payment.Fate.REJECTED || fate == Payment.Fate.CHARGED;
    String account =
        mayDie && !lane.waitsBehindDeadLetters()
            ? "only-" + id
            : "account-" + random.nextInt(ACCOUNTS);
    return new Payment(id, lane, account, fate);
  }
}
