package dev.backstop.it.sqs;

import static dev.backstop.it.sqs.TestQueue.numbers;
import static dev.backstop.it.support.ManualIntake.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.backstop.BackstopException;
import dev.backstop.it.support.ManualIntake;
import dev.backstop.it.support.Servers;
import dev.backstop.spi.Delivery;
import dev.backstop.sqs.SqsSource;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Loopback;
import dev.backstop.testkit.internal.Queues;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchResponse;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageResponse;

@Tag("lengthy")
class SqsFaultsTest {
  private final ManualIntake intake = new ManualIntake("ledger");

  @Test
  void namesAQueueThatDoesNotExist() {
    String url = TestQueue.standard().url() + "-typo";
    assertThatThrownBy(() -> intake.open(new TestQueue(url).source().build()))
        .isInstanceOf(BackstopException.class)
        .hasMessageContaining(url + " does not exist");
  }

  @Test
  void namesAQueueThatCannotBeReached() {
    TestQueue queue = TestQueue.standard();
    try (FaultProxy proxy = FaultProxy.start(Servers.sqsEndpoint().getPort());
        SqsClient client = through(proxy)) {
      proxy.refuse();
      assertThatThrownBy(() -> intake.open(queue.source().client(client).build()))
          .isInstanceOf(BackstopException.class)
          .hasMessageContaining(queue.url() + " cannot be reached");
    }
  }

  @Test
  void theStartTimeoutBoundsTheWaitForAQueueThatNeverAnswers() {
    TestQueue queue = TestQueue.standard();
    try (FaultProxy proxy = FaultProxy.start(Servers.sqsEndpoint().getPort());
        SqsClient client = through(proxy)) {
      proxy.blackHole();
      SqsSource source = queue.source().client(client).startTimeout(Duration.ofSeconds(1)).build();
      assertThatThrownBy(() -> intake.open(source))
          .isInstanceOf(BackstopException.class)
          .hasMessageContainingAll("start timeout of 1 s", "did not answer in time");
    }
  }

  @Test
  void aBlackHoleShowsInHealthAndNeitherHangsCloseNorLosesAMessage() {
    TestQueue queue = TestQueue.standard();
    queue.sendNumbers(0, 5);
    try (FaultProxy proxy = FaultProxy.start(Servers.sqsEndpoint().getPort());
        SqsClient client = through(proxy)) {
      SqsSource.Builder source = queue.source().visibilityTimeout(Duration.ofSeconds(2));
      Delivery first = intake.open(source.client(client).build()).awaitDeliveries(5).get(0);
      proxy.blackHole();
      intake.acknowledge(first);

      await().until(() -> !intake.receiver().health().ready());
      assertThat(intake.receiver().health().live()).isTrue();
      assertTimeoutPreemptively(Duration.ofSeconds(25), intake::close);
      try (ManualIntake next = new ManualIntake("ledger").open(queue.source().build())) {
        await().untilAsserted(() -> assertThat(next.texts()).containsAll(numbers(0, 5)));
      }
    }
  }

  @Test
  void stopsAskingForALostFifoAnswerThatSqsWillNotRepeat() {
    TestQueue queue = TestQueue.fifo();
    queue.sendNumbers(0, 3);
    TappedSqs refusing =
        new TappedSqs() {
          private String firstId;

          @Override
          public synchronized ReceiveMessageResponse receiveMessage(ReceiveMessageRequest request) {
            if (firstId == null || firstId.equals(request.receiveRequestAttemptId())) {
              firstId = request.receiveRequestAttemptId();
              throw SdkClientException.create("the attempt's messages have changed");
            }
            return super.receiveMessage(request);
          }
        };
    try (intake) {
      intake.open(queue.source().client(refusing).visibilityTimeout(Duration.ofSeconds(2)).build());
      await().untilAsserted(() -> assertThat(intake.texts()).containsAll(numbers(0, 3)));
    }
  }

  @Test
  void asksForALostFifoAnswerAgain() {
    assumeFalse(Servers.sqsIsMoto(), "moto ignores ReceiveRequestAttemptId");
    TestQueue queue = TestQueue.fifo();
    queue.sendNumbers(0, 3);
    TappedSqs lossy =
        new TappedSqs() {
          @Override
          public ReceiveMessageResponse receiveMessage(ReceiveMessageRequest request) {
            ReceiveMessageResponse answer = super.receiveMessage(request);
            if (requests(ReceiveMessageRequest.class).size() == 1) {
              throw SdkClientException.create("the answer was lost");
            }
            return answer;
          }
        };
    try (intake) {
      intake.open(queue.source().client(lossy).visibilityTimeout(Duration.ofHours(1)).build());
      intake.awaitDeliveries(3);
      assertThat(intake.texts()).isEqualTo(numbers(0, 3));
      assertThat(intake.receiver().health().ready()).isTrue();
    }
  }

  @Test
  void aThrottledEntryOfABatchIsTriedAgain() {
    TestQueue queue = TestQueue.standard();
    queue.sendNumbers(0, 1);
    AtomicBoolean throttling = new AtomicBoolean(true);
    BatchResultErrorEntry throttled =
        BatchResultErrorEntry.builder().id("0").code("RequestThrottled").senderFault(true).build();
    TappedSqs sqs =
        new TappedSqs() {
          @Override
          public DeleteMessageBatchResponse deleteMessageBatch(DeleteMessageBatchRequest request) {
            return throttling.getAndSet(false)
                ? DeleteMessageBatchResponse.builder().failed(throttled).build()
                : super.deleteMessageBatch(request);
          }
        };
    try (intake) {
      intake.open(queue.source().client(sqs).visibilityTimeout(Duration.ofHours(1)).build());
      intake.acknowledge(intake.awaitDeliveries(1).get(0));
    }
    assertThat(queue.visible() + queue.invisible()).isZero();
  }

  @Test
  void warnsOfARedrivePolicy() {
    String arn = TestQueue.standard().attribute(QueueAttributeName.QUEUE_ARN);
    String policy = "{\"deadLetterTargetArn\":\"%s\",\"maxReceiveCount\":3}".formatted(arn);
    TestQueue queue = new TestQueue(Servers.createQueue(Map.of("RedrivePolicy", policy)));
    var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("dev.backstop.sqs");
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    logger.addAppender(log);
    try (intake) {
      intake.room(false).open(queue.source().build());
    } finally {
      logger.detachAppender(log);
    }
    assertThat(log.list)
        .map(ILoggingEvent::getFormattedMessage)
        .anyMatch(line -> line.contains(queue.name()) && line.contains("RedrivePolicy"));
  }

  private static SqsClient through(FaultProxy proxy) {
    return Queues.newClient(URI.create("http://" + Loopback.HOST + ":" + proxy.port()));
  }
}
