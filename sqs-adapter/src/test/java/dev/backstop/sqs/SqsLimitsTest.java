package dev.backstop.sqs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.model.Message;

/** The rules of real SQS that ElasticMQ does not have. */
class SqsLimitsTest {
  @Test
  void neverAsksForVisibilityBeyondTwelveHoursFromTheReceipt() {
    Duration visibility = Duration.ofMinutes(10);
    for (Duration held = Duration.ZERO; held.toHours() < 13; held = held.plusSeconds(17)) {
      int seconds = VisibilityKeeper.secondsToAsk(visibility, held);
      if (held.toHours() < 11) {
        assertThat(seconds).isEqualTo(600);
      } else if (seconds != 0) {
        assertThat(held.plusSeconds(seconds)).isBetween(held, Duration.ofHours(12));
      }
    }
  }

  @Test
  void aTenantOfAFairQueueIsNoOrderingKey() {
    Message message =
        Message.builder()
            .messageId("id")
            .body("x")
            .attributesWithStrings(Map.of("MessageGroupId", "tenant"))
            .build();
    assertThat(SqsMessages.toMessage(message, "payments", false).key()).isNull();
  }

  @Test
  void refusesTimesThatSqsCannotTake() {
    assertThatThrownBy(() -> SqsSource.builder().waitTime(Duration.ofSeconds(21)))
        .hasMessageContaining("waitTime");
    assertThatThrownBy(() -> SqsSource.builder().visibilityTimeout(Duration.ofMillis(1_500)))
        .hasMessageContaining("visibilityTimeout");
  }
}
