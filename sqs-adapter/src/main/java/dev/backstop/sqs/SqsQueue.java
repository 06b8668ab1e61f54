package dev.backstop.sqs;

import dev.backstop.BackstopException;
import dev.backstop.sqs.spi.SqsHost;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/**
 * The calls to one queue. Each has a timeout of its own, whatever the client's settings. A batch
 * call names its entries by position and returns those that failed.
 */
final class SqsQueue {
  static final int MAX_BATCH = 10;
  static final Duration CALL_TIMEOUT = Duration.ofSeconds(10);
  static final Duration DEFAULT_START_TIMEOUT = Duration.ofSeconds(30);

  /** A new visibility timeout for one receipt. */
  record Visibility(String handle, int seconds) {}

  private final SqsClient client;
  private final String url;
  private final String name;

  SqsQueue(@Nullable SqsClient client, @Nullable String url) {
    if (client == null) {
      throw new IllegalArgumentException("client is required, for example SqsClient.create()");
    }
    if (url == null || !url.matches("https?://[^/\\s]+/(\\S+/)?[^/\\s]+")) {
      throw new IllegalArgumentException(
          "queueUrl must be the queue's URL, as GetQueueUrl returns it, but is " + url);
    }
    SqsHost host = SqsHost.of(URI.create(url));
    Optional<String> wrongRegion = host.wrongRegionOf(client);
    if (wrongRegion.isPresent()) {
      throw new IllegalArgumentException(
          "the queue %s is in %s, but its client calls %s; give it a client for its own region"
              .formatted(url, host.region().orElseThrow(), wrongRegion.get()));
    }
    this.client = client;
    this.url = url;
    this.name = url.substring(url.lastIndexOf('/') + 1);
  }

  /** Checks a builder's {@code startTimeout}. */
  static Duration checkedStartTimeout(Duration timeout) {
    if (timeout.toSeconds() < 1 || timeout.compareTo(Duration.ofHours(1)) > 0) {
      throw new IllegalArgumentException(
          "startTimeout (%s) must be from 1 second to 1 hour".formatted(timeout));
    }
    return timeout;
  }

  String url() {
    return url;
  }

  String name() {
    return name;
  }

  boolean fifo() {
    return name.endsWith(".fifo");
  }

  /**
   * The queue's attributes, or a failure that says what to correct. A client's first call also
   * fetches its credentials, so this one has a timeout of its own, and waits out throttling.
   */
  Map<QueueAttributeName, String> checkWithin(Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    Duration left = timeout;
    for (int failures = 1; ; failures++) {
      try {
        return attributes(left);
      } catch (SdkException e) {
        if (!SqsErrors.passes(e)) {
          throw explain(e);
        }
        pause(failures, e);
        left = Duration.ofNanos(deadline - System.nanoTime());
        // A call with less time would fail by its timeout, and so hide the real cause.
        if (left.toSeconds() < 1) {
          throw new BackstopException(
              "SQS queue %s could not be checked within the start timeout of %d s. It %s"
                  .formatted(url, timeout.toSeconds(), SqsErrors.describe(e)),
              e);
        }
      }
    }
  }

  private void pause(int failures, SdkException cause) {
    try {
      RetryPause.sleepAfter(failures);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw explain(cause);
    }
  }

  Map<QueueAttributeName, String> attributes() {
    return attributes(CALL_TIMEOUT);
  }

  private Map<QueueAttributeName, String> attributes(Duration timeout) {
    return client
        .getQueueAttributes(
            request ->
                request
                    .queueUrl(url)
                    .attributeNames(QueueAttributeName.ALL)
                    .overrideConfiguration(within(timeout)))
        .attributes();
  }

  /** Repeating {@code attemptId} after a failure gets a FIFO queue's lost answer again. */
  List<Message> receive(Duration wait, Duration visibility, String attemptId) {
    return client
        .receiveMessage(
            request ->
                request
                    .queueUrl(url)
                    .maxNumberOfMessages(MAX_BATCH)
                    .waitTimeSeconds((int) wait.toSeconds())
                    .visibilityTimeout((int) visibility.toSeconds())
                    .receiveRequestAttemptId(fifo() ? attemptId : null)
                    .messageAttributeNames("All")
                    .messageSystemAttributeNames(MessageSystemAttributeName.ALL)
                    .overrideConfiguration(within(wait.plus(CALL_TIMEOUT))))
        .messages();
  }

  Map<Integer, BatchResultErrorEntry> delete(List<String> handles) {
    List<DeleteMessageBatchRequestEntry> entries = new ArrayList<>();
    for (String handle : handles) {
      entries.add(
          DeleteMessageBatchRequestEntry.builder()
              .id(nextId(entries))
              .receiptHandle(handle)
              .build());
    }
    return byPosition(
        client
            .deleteMessageBatch(
                request ->
                    request
                        .queueUrl(url)
                        .entries(entries)
                        .overrideConfiguration(within(CALL_TIMEOUT)))
            .failed());
  }

  Map<Integer, BatchResultErrorEntry> changeVisibility(List<Visibility> changes, Duration timeout) {
    List<ChangeMessageVisibilityBatchRequestEntry> entries = new ArrayList<>();
    for (Visibility change : changes) {
      entries.add(
          ChangeMessageVisibilityBatchRequestEntry.builder()
              .id(nextId(entries))
              .receiptHandle(change.handle)
              .visibilityTimeout(change.seconds)
              .build());
    }
    return byPosition(
        client
            .changeMessageVisibilityBatch(
                request ->
                    request.queueUrl(url).entries(entries).overrideConfiguration(within(timeout)))
            .failed());
  }

  Map<Integer, BatchResultErrorEntry> send(List<SendMessageBatchRequestEntry.Builder> messages) {
    List<SendMessageBatchRequestEntry> entries = new ArrayList<>();
    messages.forEach(message -> entries.add(message.id(nextId(entries)).build()));
    return byPosition(
        client
            .sendMessageBatch(
                request ->
                    request
                        .queueUrl(url)
                        .entries(entries)
                        .overrideConfiguration(within(CALL_TIMEOUT)))
            .failed());
  }

  BackstopException explain(RuntimeException cause) {
    return new BackstopException(describe(cause), cause);
  }

  /** Names the queue, the cause and the remedy. */
  String describe(RuntimeException failure) {
    return "SQS queue " + url + " " + SqsErrors.describe(failure);
  }

  /** The sum of some of the queue's counts of messages. */
  static long sum(Map<QueueAttributeName, String> attributes, QueueAttributeName... counts) {
    return Stream.of(counts)
        .mapToLong(count -> Long.parseLong(attributes.getOrDefault(count, "0")))
        .sum();
  }

  static <T> List<List<T>> batches(List<T> all) {
    List<List<T>> batches = new ArrayList<>();
    for (int from = 0; from < all.size(); from += MAX_BATCH) {
      batches.add(all.subList(from, Math.min(all.size(), from + MAX_BATCH)));
    }
    return batches;
  }

  private static String nextId(List<?> entries) {
    return Integer.toString(entries.size());
  }

  private static Map<Integer, BatchResultErrorEntry> byPosition(
      List<BatchResultErrorEntry> failed) {
    return failed.stream().collect(Collectors.toMap(entry -> Integer.valueOf(entry.id()), e -> e));
  }

  private static AwsRequestOverrideConfiguration within(Duration timeout) {
    return AwsRequestOverrideConfiguration.builder()
        .apiCallTimeout(timeout)
        .apiCallAttemptTimeout(timeout)
        .build();
  }
}
