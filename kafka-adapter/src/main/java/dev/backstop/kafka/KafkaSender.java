package dev.backstop.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.backstop.Header;
import dev.backstop.OutgoingMessage;
import dev.backstop.spi.LastDenial;
import dev.backstop.spi.Sender;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * Sends in rounds of one message a key. The producer alone would let a record pass an earlier one
 * that it had given up on.
 */
final class KafkaSender implements Sender {
  private static final int DEFAULT_MAX_BYTES = 1 << 20;

  /** Upper bounds of what Kafka's format adds. */
  private static final int RECORD_OVERHEAD = 97;

  private static final int HEADER_OVERHEAD = 10;

  private static final Receipt SENT = new Receipt(Status.SENT, "");
  private static final Receipt NOT_TRIED =
      new Receipt(Status.FAILED, "not sent, because an earlier message failed or took too long");

  private final String topic;
  private final Duration timeout;
  private final long maxBytes;
  private final boolean compacted;
  private final Supplier<Producer<byte[], byte[]>> producers;
  private final LastDenial denial;
  private volatile Producer<byte[], byte[]> producer;
  private volatile boolean closed;
  private boolean broken;

  static KafkaSender open(ClientSettings settings, String topic) {
    Map<String, String> config;
    try (ClusterAdmin cluster = new ClusterAdmin(settings)) {
      cluster.describe(List.of(topic));
      config = cluster.configIfAllowed(topic);
    }
    Map<String, Object> properties = settings.forProducer();
    String topicLimit = config.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG);
    long topicBytes = topicLimit == null ? DEFAULT_MAX_BYTES : Long.parseLong(topicLimit);
    int requestBytes = (int) Math.min(32 << 20, Math.max(DEFAULT_MAX_BYTES, topicBytes));
    properties.putIfAbsent(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, requestBytes);
    long maxBytes = settings.number(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, requestBytes);
    // The producer's limit counts bytes before compression, and the topic's after it.
    if (topicLimit != null
        && properties.getOrDefault(ProducerConfig.COMPRESSION_TYPE_CONFIG, "none").equals("none")) {
      maxBytes = Math.min(maxBytes, topicBytes);
    }
    Supplier<Producer<byte[], byte[]>> producers =
        () -> settings.create(() -> new KafkaProducer<>(properties));
    return new KafkaSender(
        topic,
        settings.sendTimeout(),
        maxBytes,
        config.getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, "").contains("compact"),
        producers,
        producers.get());
  }

  private KafkaSender(
      String topic,
      Duration timeout,
      long maxBytes,
      boolean compacted,
      Supplier<Producer<byte[], byte[]>> producers,
      Producer<byte[], byte[]> producer) {
    this.topic = topic;
    this.timeout = timeout;
    this.maxBytes = maxBytes;
    this.compacted = compacted;
    this.producers = producers;
    this.denial = new LastDenial(timeout);
    this.producer = producer;
  }

  @Override
  public Optional<String> accessDenied() {
    return denial.reason();
  }

  @Override
  public Optional<String> objection(OutgoingMessage message) {
    byte[] key = message.key();
    if (compacted && key == null) {
      return Optional.of("topic " + topic + " is compacted, so a message needs a key");
    }
    long size = RECORD_OVERHEAD + length(key) + length(message.payload());
    for (Header header : message.headers()) {
      size += HEADER_OVERHEAD + length(header.name().getBytes(UTF_8)) + length(header.value());
    }
    return size <= maxBytes
        ? Optional.empty()
        : Optional.of(
            "the record has %d bytes, and topic %s takes %d (max.message.bytes, max.request.size)"
                .formatted(size, topic, maxBytes));
  }

  @Override
  public List<Receipt> send(List<OutgoingMessage> messages) {
    return send(messages, Instant.now());
  }

  @Override
  public synchronized List<Receipt> send(List<OutgoingMessage> messages, Instant now) {
    if (broken && !closed) {
      producer.close(Duration.ZERO);
      producer = producers.get();
      broken = false;
    }
    long deadline = System.nanoTime() + timeout.toNanos();
    Receipt[] receipts = new Receipt[messages.size()];
    Arrays.fill(receipts, NOT_TRIED);
    List<Deque<Integer>> lanes = lanes(messages);
    while (!lanes.isEmpty() && System.nanoTime() - deadline < 0) {
      List<Future<?>> round = new ArrayList<>();
      for (int i = 0; i < lanes.size() && System.nanoTime() - deadline < 0; i++) {
        round.add(start(messages.get(lanes.get(i).getFirst()), now));
      }
      for (int i = 0; i < round.size(); i++) {
        Receipt receipt = await(round.get(i), deadline);
        receipts[lanes.get(i).removeFirst()] = receipt;
        if (receipt.status() == Status.FAILED) {
          lanes.get(i).clear();
        }
      }
      lanes.removeIf(Deque::isEmpty);
    }
    return List.of(receipts);
  }

  /** The positions of each key's messages. A message without a key has a lane of its own. */
  private static List<Deque<Integer>> lanes(List<OutgoingMessage> messages) {
    Map<Object, Deque<Integer>> lanes = new LinkedHashMap<>();
    for (int i = 0; i < messages.size(); i++) {
      byte[] key = messages.get(i).key();
      Object lane = key == null ? i : ByteBuffer.wrap(key);
      lanes.computeIfAbsent(lane, unused -> new ArrayDeque<>()).add(i);
    }
    return new ArrayList<>(lanes.values());
  }

  private Future<?> start(OutgoingMessage message, Instant now) {
    try {
      return producer.send(
          new ProducerRecord<>(
              topic,
              null,
              now.toEpochMilli(),
              message.key(),
              message.payload(),
              RecordConverter.toKafka(message.headers())));
    } catch (KafkaException | IllegalStateException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private Receipt await(Future<?> sending, long deadline) {
    try {
      sending.get(Math.max(0, deadline - System.nanoTime()), TimeUnit.NANOSECONDS);
      denial.clear();
      return SENT;
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      if (cause instanceof RecordTooLargeException
          || cause instanceof RecordBatchTooLargeException
          || cause instanceof InvalidRecordException) {
        return new Receipt(Status.REFUSED, cause.toString());
      }
      // After some errors, such as a denied write, an idempotent producer fails for good.
      broken |= !(cause instanceof RetriableException);
      Optional<String> denied = AccessDenials.ofWriting(cause, topic);
      denied.ifPresent(denial::set);
      return new Receipt(Status.FAILED, denied.orElseGet(cause::toString));
    } catch (TimeoutException e) {
      return new Receipt(Status.FAILED, "Kafka did not answer in " + timeout.toSeconds() + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Receipt(Status.FAILED, "interrupted");
    }
  }

  private static long length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  /** Does not flush: whatever has no receipt is sent again by the outbox. */
  @Override
  public void close() {
    closed = true;
    producer.close(Duration.ZERO);
  }
}
