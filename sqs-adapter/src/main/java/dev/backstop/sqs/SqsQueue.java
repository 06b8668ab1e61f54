package dev.backstop.sqs;

import dev.backstop.BackstopException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/**
 * The calls to one queue. Each has a timeout of its own, whatever the client's settings. A batch
 * call names its entries by position and returns those that failed.
 */
final class SqsQueue {
  static final int MAX_BATCH = 10;
  static final Duration CALL_TIMEOUT = Duration.ofSeconds(10);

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
    this.client = client;
    this.url = url;
    this.name = url.substring(url.lastIndexOf('/') + 1);
  }

  String name() {
    return name;
  }

  boolean fifo() {
    return name.endsWith(".fifo");
  }

  /** The queue's attributes, or a failure that says what to correct. */
  Map<QueueAttributeName, String> check() {
    try {
      return attributes();
    } catch (SdkException e) {
      throw explain(e);
    }
  }

  Map<QueueAttributeName, String> attributes() {
    return client
        .getQueueAttributes(
            request ->
                request
                    .queueUrl(url)
                    .attributeNames(QueueAttributeName.ALL)
                    .overrideConfiguration(within(CALL_TIMEOUT)))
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
    String problem;
    if (cause instanceof QueueDoesNotExistException) {
      problem = "does not exist. Create it, or correct the URL or the client's region.";
    } else if (cause instanceof AwsServiceException refusal && refusal.statusCode() < 500) {
      problem =
          "refused the call. Check the client's credentials and their IAM rights: "
              + cause.getMessage();
    } else {
      problem =
          "cannot be reached. Check the client's endpoint, region and credentials: "
              + cause.getMessage();
    }
    return new BackstopException("SQS queue " + url + " " + problem, cause);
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
