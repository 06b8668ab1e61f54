package dev.backstop.it.sqs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.it.support.ManualIntake;
import dev.backstop.it.support.Servers;
import dev.backstop.sqs.SqsSource;
import java.util.List;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** A new queue, with a plain client to fill it and to look at it. */
record TestQueue(String url) {
  static TestQueue standard() {
    return new TestQueue(Servers.createQueue());
  }

  static TestQueue fifo() {
    return new TestQueue(Servers.createFifoQueue());
  }

  static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(Integer::toString).toList();
  }

  static SqsClient client() {
    return Servers.sqsClient();
  }

  String name() {
    return url.substring(url.lastIndexOf('/') + 1);
  }

  SqsSource.Builder source() {
    return SqsSource.builder().client(client()).queueUrl(url);
  }

  /** Sends the numbers from {@code from} up to {@code to}; on a FIFO queue, in one group. */
  void sendNumbers(int from, int to) {
    for (int start = from; start < to; start += 10) {
      List<SendMessageBatchRequestEntry> entries =
          numbers(start, Math.min(to, start + 10)).stream().map(this::entry).toList();
      assertThat(client().sendMessageBatch(r -> r.queueUrl(url).entries(entries)).failed())
          .isEmpty();
    }
  }

  private SendMessageBatchRequestEntry entry(String number) {
    var entry = SendMessageBatchRequestEntry.builder().id(number).messageBody(number);
    if (url.endsWith(".fifo")) {
      entry.messageGroupId("group").messageDeduplicationId(number);
    }
    return entry.build();
  }

  int visible() {
    return Integer.parseInt(attribute(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES));
  }

  int invisible() {
    return Integer.parseInt(
        attribute(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE));
  }

  void awaitEmpty() {
    ManualIntake.await().until(() -> visible() + invisible() == 0);
  }

  String attribute(QueueAttributeName name) {
    return client()
        .getQueueAttributes(r -> r.queueUrl(url).attributeNames(name))
        .attributes()
        .get(name);
  }
}
