package dev.backstop.it.sqs;

import static dev.backstop.it.sqs.TestQueue.client;
import static dev.backstop.it.sqs.TestQueue.numbers;
import static dev.backstop.it.support.ManualIntake.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.backstop.Header;
import dev.backstop.Origin;
import dev.backstop.it.support.ManualIntake;
import dev.backstop.it.support.Servers;
import dev.backstop.spi.Delivery;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Source;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequest;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchResponse;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchResponse;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageResponse;
import software.amazon.awssdk.services.sqs.model.SqsRequest;

class SqsSourceTest {
  private final ManualIntake intake = new ManualIntake("ledger");

  @AfterEach
  void close() {
    intake.close();
  }

  @Test
  void aBacklogCostsAtMostAQuarterOfACallAMessageEachWithATimeout() {
    assumeFalse(Servers.sqsIsMoto(), "moto can give one message to two concurrent receives");
    TestQueue queue = TestQueue.standard();
    queue.sendNumbers(0, 1_000);
    TappedSqs sqs = new TappedSqs();
    intake.acknowledging(delivery -> true).open(queue.source().client(sqs).build());
    queue.awaitEmpty();

    assertThat(intake.texts()).containsExactlyInAnyOrderElementsOf(numbers(0, 1_000));
    assertThat(sqs.requests(SqsRequest.class))
        .hasSizeLessThanOrEqualTo(250)
        .allMatch(request -> request.overrideConfiguration().get().apiCallTimeout().isPresent());
  }

  @Test
  void leavesMessagesForOtherInstancesAndReportsTheWholeBacklog() {
    TestQueue queue = TestQueue.standard();
    queue.sendNumbers(0, 150);
    intake.open(queue.source().build()).awaitDeliveries(100);
    try (ManualIntake other = new ManualIntake("ledger").open(queue.source().build())) {
      assertThat(other.awaitDeliveries(50)).hasSize(50);
    }
    assertThat(intake.deliveries()).hasSize(100);
    assertThat(intake.gauge("backstop.backlog")).isEqualTo(150);
    assertThat(intake.gauge("backstop.backlog.age")).isPositive();
  }

  @Test
  void closingDeletesAPartBatchAndHandsBackTheRestAsSuspects() {
    TestQueue queue = TestQueue.standard();
    queue.sendNumbers(0, 9);
    List<Delivery> deliveries = intake.open(queue.source().build()).awaitDeliveries(9);
    assertThat(deliveries).noneMatch(Delivery::suspect);
    intake.receiver().stop();
    deliveries.subList(0, 6).forEach(intake::acknowledge);
    intake.close();

    assertThat(intake.meterRegistry().getMeters()).isEmpty();
    assertThat(queue.visible()).isEqualTo(3);
    assertThat(queue.invisible()).isZero();
    try (ManualIntake next = new ManualIntake("ledger").open(queue.source().build())) {
      assertThat(next.awaitDeliveries(3)).allMatch(Delivery::suspect);
    }
  }

  @Test
  void releasesAMessageThatArrivesAfterStop() {
    TestQueue queue = TestQueue.standard();
    TappedSqs sqs = new TappedSqs();
    intake.open(queue.source().client(sqs).waitTime(Duration.ofSeconds(20)).build());
    await().until(() -> !sqs.requests(ReceiveMessageRequest.class).isEmpty());
    intake.receiver().stop();
    queue.sendNumbers(0, 1);
    intake.close();

    assertThat(intake.deliveries()).isEmpty();
    assertThat(sqs.requests(ChangeMessageVisibilityBatchRequest.class)).hasSize(1);
    assertThat(queue.visible()).isEqualTo(1);
  }

  @Test
  void keepsAMessageInvisibleForLongerThanItsTimeout() {
    TestQueue queue = TestQueue.standard();
    queue.sendNumbers(0, 1);
    Source source = queue.source().visibilityTimeout(Duration.ofSeconds(3)).build();
    Delivery slow = intake.open(source).awaitDeliveries(1).get(0);
    intake.receiver().stop();

    await().during(Duration.ofSeconds(4)).until(() -> queue.visible() == 0);
    intake.acknowledge(slow);
    queue.awaitEmpty();
  }

  @Test
  void deletesWithTheNewestHandleAfterAMessageCameAgain() {
    TestQueue queue = TestQueue.standard();
    queue.sendNumbers(0, 1);
    List<String> handles = new CopyOnWriteArrayList<>();
    TappedSqs sqs =
        new TappedSqs() {
          @Override
          public ReceiveMessageResponse receiveMessage(ReceiveMessageRequest request) {
            ReceiveMessageResponse answer = super.receiveMessage(request);
            answer.messages().forEach(message -> handles.add(message.receiptHandle()));
            return answer;
          }
        };
    Delivery held = intake.open(queue.source().client(sqs).build()).awaitDeliveries(1).get(0);
    client()
        .changeMessageVisibility(
            r -> r.queueUrl(queue.url()).receiptHandle(handles.get(0)).visibilityTimeout(0));
    await().until(() -> handles.size() == 2);
    queue.sendNumbers(1, 2);
    intake.acknowledge(intake.awaitDeliveries(2).get(1));
    intake.acknowledge(held);

    queue.awaitEmpty();
    assertThat(intake.texts()).containsExactly("0", "1");
    assertThat(sqs.requests(DeleteMessageBatchRequest.class))
        .flatMap(DeleteMessageBatchRequest::entries)
        .map(DeleteMessageBatchRequestEntry::receiptHandle)
        .containsExactlyInAnyOrder(handles.get(1), handles.get(2));
  }

  @Test
  void aMessageThatComesAgainBeforeItsDeleteIsDeletedAllTheSame() {
    TestQueue queue = TestQueue.standard();
    queue.sendNumbers(0, 1);
    TappedSqs twice =
        new TappedSqs() {
          @Override
          public ReceiveMessageResponse receiveMessage(ReceiveMessageRequest request) {
            boolean first = requests(ReceiveMessageRequest.class).isEmpty();
            return super.receiveMessage(
                first ? request.copy(r -> r.visibilityTimeout(0)) : request);
          }

          @Override
          public DeleteMessageBatchResponse deleteMessageBatch(DeleteMessageBatchRequest request) {
            await().until(() -> intake.deliveries().size() == 2);
            return super.deleteMessageBatch(request);
          }
        };
    intake.acknowledging(delivery -> true).open(queue.source().client(twice).build());

    // The queue's counts may show it empty while the message is between its two deliveries.
    await().until(() -> intake.deliveries().size() >= 2);
    queue.awaitEmpty();
    assertThat(intake.texts()).containsExactly("0", "0");
    assertThat(intake.receiver().health().ready()).isTrue();
  }

  @Test
  void retriesEntriesThatFailedInsideASuccessfulAnswer() {
    TestQueue queue = TestQueue.standard();
    queue.sendNumbers(0, 4);
    AtomicBoolean deleteFails = new AtomicBoolean(true);
    AtomicBoolean releaseFails = new AtomicBoolean(true);
    TappedSqs flaky =
        new TappedSqs() {
          @Override
          public DeleteMessageBatchResponse deleteMessageBatch(DeleteMessageBatchRequest request) {
            return deleteFails.getAndSet(false)
                ? DeleteMessageBatchResponse.builder()
                    .failed(request.entries().stream().map(e -> internalError(e.id())).toList())
                    .build()
                : super.deleteMessageBatch(request);
          }

          @Override
          public ChangeMessageVisibilityBatchResponse changeMessageVisibilityBatch(
              ChangeMessageVisibilityBatchRequest request) {
            return releaseFails.getAndSet(false)
                ? ChangeMessageVisibilityBatchResponse.builder().failed(internalError("0")).build()
                : super.changeMessageVisibilityBatch(request);
          }
        };
    Source source = queue.source().client(flaky).visibilityTimeout(Duration.ofHours(1)).build();
    intake.open(source).awaitDeliveries(4).subList(0, 3).forEach(intake::acknowledge);
    intake.close();

    assertThat(queue.invisible()).isZero();
    assertThat(queue.visible()).isEqualTo(1);
  }

  @Test
  void aFifoGroupGoesBackWholeAndInOrder() {
    TestQueue queue = TestQueue.fifo();
    queue.sendNumbers(0, 15);
    List<Delivery> first = intake.open(queue.source().build()).awaitDeliveries(10);
    intake.acknowledging(delivery -> true);
    intake.acknowledge(first.get(0));
    intake.release(first.get(1));
    await().during(Duration.ofMillis(700)).until(() -> intake.deliveries().size() == 10);
    first.subList(2, 10).forEach(intake::release);

    queue.awaitEmpty();
    assertThat(intake.texts().subList(10, 24)).isEqualTo(numbers(1, 15));
    assertThat(first)
        .map(Delivery::message)
        .allMatch(m -> Arrays.equals(m.key(), "group".getBytes(UTF_8)));
    assumeFalse(Servers.sqsIsMoto(), "moto's sequence numbers are random");
    assertThat(first).map(d -> d.message().sequenceNumber()).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void attributesBecomeHeadersSortedByName() {
    TestQueue queue = TestQueue.standard();
    byte[] binary = {0, -1};
    Map<String, MessageAttributeValue> attributes =
        Map.of(
            "text", MessageAttributeValue.builder().dataType("String").stringValue("é").build(),
            "number", MessageAttributeValue.builder().dataType("Number").stringValue("4.2").build(),
            "binary",
                MessageAttributeValue.builder()
                    .dataType("Binary")
                    .binaryValue(SdkBytes.fromByteArray(binary))
                    .build());
    String id =
        client()
            .sendMessage(
                r -> r.queueUrl(queue.url()).messageBody("x").messageAttributes(attributes))
            .messageId();

    RawMessage message = intake.open(queue.source().build()).awaitDeliveries(1).get(0).message();
    assertThat(message.origin()).isEqualTo(Origin.sqs(queue.name(), id));
    assertThat(queue.source().build().names()).containsExactly(message.origin().source());
    assertThat(message.key()).isNull();
    assertThat(message.headers())
        .containsExactly(
            Header.ofBytes("binary", binary), Header.of("number", "4.2"), Header.of("text", "é"));
  }
}
