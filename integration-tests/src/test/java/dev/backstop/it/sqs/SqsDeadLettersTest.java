package dev.backstop.it.sqs;

import static dev.backstop.it.sqs.TestQueue.client;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.backstop.Origin;
import dev.backstop.it.support.ManualIntake;
import dev.backstop.it.support.Servers;
import dev.backstop.spi.DeadLetterSource;
import dev.backstop.spi.DeadLetterSource.Entry;
import dev.backstop.sqs.SqsDeadLetters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.sqs.model.GetQueueAttributesRequest;
import software.amazon.awssdk.services.sqs.model.GetQueueAttributesResponse;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageResponse;

class SqsDeadLettersTest {
  private final TestQueue letters = TestQueue.standard();
  private final DeadLetterSource source =
      SqsDeadLetters.builder().client(client()).queueUrl(letters.url()).build();
  private final List<Entry> stored = new ArrayList<>();

  @Test
  void aMovedMessageHasTheOriginItHadInItsSourceQueue() {
    assumeFalse(Servers.sqsIsMoto(), "moto does not set DeadLetterQueueSourceArn");
    String policy =
        "{\"deadLetterTargetArn\":\"%s\",\"maxReceiveCount\":1}"
            .formatted(letters.attribute(QueueAttributeName.QUEUE_ARN));
    TestQueue payments = new TestQueue(Servers.createQueue(Map.of("RedrivePolicy", policy)));
    String id = client().sendMessage(r -> r.queueUrl(payments.url()).messageBody("x")).messageId();
    ManualIntake.await()
        .until(
            () -> {
              client().receiveMessage(r -> r.queueUrl(payments.url()).visibilityTimeout(0));
              return letters.visible() == 1;
            });

    source.drain("ledger", stored::addAll);

    assertThat(stored)
        .map(e -> e.message().origin())
        .containsExactly(Origin.sqs(payments.name(), id));
    assertThat(stored.get(0).reason()).contains("RedrivePolicy of " + payments.name());
    letters.awaitEmpty();
  }

  @Test
  void deletesNothingThatWasNotStored() {
    letters.sendNumbers(0, 25);
    assertThatThrownBy(
            () ->
                source.drain(
                    "ledger",
                    batch -> {
                      if (!stored.isEmpty()) {
                        throw new IllegalStateException("the store is down");
                      }
                      stored.addAll(batch);
                    }))
        .hasMessage("the store is down");
    assertThat(letters.visible()).isEqualTo(25 - stored.size());

    source.drain("ledger", stored::addAll);
    assertThat(stored)
        .map(entry -> new String(entry.message().payload(), UTF_8))
        .containsExactlyInAnyOrderElementsOf(TestQueue.numbers(0, 25));
  }

  @ParameterizedTest(name = "while the count is falsely zero too: {0}")
  @ValueSource(booleans = {false, true})
  void readsOnAfterFalseEmptyReplies(boolean countLags) {
    letters.sendNumbers(0, 50);
    Set<Integer> falselyEmpty = countLags ? Set.of(1, 3, 4) : Set.of(2, 3, 4, 5, 6, 8);
    TappedSqs forgetful =
        new TappedSqs() {
          private int receives;

          @Override
          public ReceiveMessageResponse receiveMessage(ReceiveMessageRequest request) {
            return falselyEmpty.contains(++receives)
                ? ReceiveMessageResponse.builder().build()
                : super.receiveMessage(request);
          }

          @Override
          public GetQueueAttributesResponse getQueueAttributes(GetQueueAttributesRequest request) {
            return countLags
                ? GetQueueAttributesResponse.builder().build()
                : super.getQueueAttributes(request);
          }
        };

    SqsDeadLetters.builder()
        .client(forgetful)
        .queueUrl(letters.url())
        .build()
        .drain("ledger", stored::addAll);

    assertThat(stored)
        .map(entry -> new String(entry.message().payload(), UTF_8))
        .containsExactlyInAnyOrderElementsOf(TestQueue.numbers(0, 50));
  }
}
