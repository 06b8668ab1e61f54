package dev.backstop.it.sqs;

import static dev.backstop.it.sqs.TestQueue.client;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.Origin;
import dev.backstop.it.support.ManualIntake;
import dev.backstop.it.support.Servers;
import dev.backstop.spi.DeadLetterSource;
import dev.backstop.spi.DeadLetterSource.Entry;
import dev.backstop.sqs.SqsDeadLetters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

class SqsDeadLettersTest {
  private final TestQueue letters = TestQueue.standard();
  private final DeadLetterSource source =
      SqsDeadLetters.builder().client(client()).queueUrl(letters.url()).build();
  private final List<Entry> stored = new ArrayList<>();

  @Test
  void aMovedMessageHasTheOriginItHadInItsSourceQueue() {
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
}
