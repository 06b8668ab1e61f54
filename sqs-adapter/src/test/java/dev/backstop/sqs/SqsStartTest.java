package dev.backstop.sqs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopException;
import dev.backstop.OutgoingMessage;
import dev.backstop.spi.Sender;
import dev.backstop.sqs.UnconnectedHttpClient.Answer;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;

/** What a user is told when SQS says no, or when the client does not fit the queue. */
class SqsStartTest {
  private static final String QUEUE = "http://127.0.0.1:1/0/receipts";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          403 | RequestThrottled      | is throttling           | false
          400 | ThrottlingException   | is throttling           | false
          429 | Unknown               | is throttling           | false
          400 | KmsThrottled          | KMS is throttling       | false
          403 | OverLimit             | messages in flight      | false
          400 | KmsDisabled           | its KMS key             | false
          400 | RequestExpired        | clock                   | false
          400 | InvalidParameterValue | refused the call        | false
          503 | ServiceUnavailable    | failed on the server    | false
          400 | AccessDeniedException | refused the credentials | true
          403 | InvalidClientTokenId  | refused the credentials | true
          """)
  void eachErrorIsCalledWhatItIs(int status, String code, String words, boolean blamesIam) {
    try (SqsClient client =
            client(new UnconnectedHttpClient(Answer.OK, Answer.error(status, code)));
        Sender sender = destination(client).build().open()) {
      String reason = sender.send(List.of(OutgoingMessage.of("x"))).get(0).reason();

      assertThat(reason).contains(QUEUE, words);
      assertThat(reason.contains("IAM")).as(reason).isEqualTo(blamesIam);
    }
  }

  @Test
  void theStartWaitsOutThrottling() {
    Answer throttled = Answer.error(403, "RequestThrottled");
    UnconnectedHttpClient http = new UnconnectedHttpClient(throttled, throttled, Answer.OK);
    try (SqsClient client = client(http)) {
      destination(client).build().open().close();
    }
    assertThat(http.requests).hasSize(3);
  }

  @Test
  void theStartTimeoutEndsTheWaitAndIsNamed() {
    try (SqsClient client =
        client(new UnconnectedHttpClient(Answer.error(403, "RequestThrottled")))) {
      assertThatThrownBy(destination(client).startTimeout(Duration.ofSeconds(1)).build()::open)
          .isInstanceOf(BackstopException.class)
          .hasMessageContaining("start timeout of 1 s");
    }
  }

  @Test
  void aNameTellsApartTwoQueuesAndLeavesTheAddress() {
    try (SqsClient client = client(new UnconnectedHttpClient(Answer.OK))) {
      assertThat(List.of(destination(client).build(), destination(client).name("eu").build()))
          .map(destination -> destination.name() + " " + destination.address())
          .containsExactly("sqs:receipts " + QUEUE, "sqs:eu " + QUEUE);
      assertThatThrownBy(() -> destination(client).name("a b")).hasMessageContaining("name must");
    }
  }

  @Test
  void refusedCredentialsFailTheStartAtOnce() {
    UnconnectedHttpClient http = new UnconnectedHttpClient(Answer.error(403, "AccessDenied"));
    try (SqsClient client = client(http)) {
      assertThatThrownBy(destination(client).build()::open).isInstanceOf(BackstopException.class);
    }
    assertThat(http.requests).hasSize(1);
  }

  @Test
  void aRightThatIsLostAfterTheStartIsReportedUntilASendSucceeds() {
    UnconnectedHttpClient http =
        new UnconnectedHttpClient(
            Answer.OK,
            Answer.error(403, "RequestThrottled"),
            Answer.error(403, "AccessDenied"),
            Answer.OK);
    List<OutgoingMessage> messages = List.of(OutgoingMessage.of("booked"));
    try (SqsClient client = client(http);
        Sender sender = destination(client).build().open()) {
      sender.send(messages);
      assertThat(sender.accessDenied()).isEmpty();
      sender.send(messages);
      assertThat(sender.accessDenied().orElseThrow()).contains("refused the credentials");
      sender.send(messages);
      assertThat(sender.accessDenied()).isEmpty();
    }
  }

  @Test
  void aClientOfAnotherRegionIsRefused() {
    String inIreland = "https://sqs.eu-west-1.amazonaws.com/123456789012/receipts";
    try (SqsClient client =
        new UnconnectedHttpClient(Answer.OK).under(SqsClient.builder().region(Region.US_EAST_1))) {
      assertThatThrownBy(SqsDestination.builder().client(client).queueUrl(inIreland)::build)
          .hasMessageContainingAll("eu-west-1", "us-east-1");
      assertThatThrownBy(SqsSource.builder().client(client).queueUrl(inIreland)::build)
          .hasMessageContainingAll("eu-west-1", "us-east-1");
    }
  }

  private static SqsDestination.Builder destination(SqsClient client) {
    return SqsDestination.builder().client(client).queueUrl(QUEUE);
  }

  private static SqsClient client(UnconnectedHttpClient http) {
    return http.under(
        SqsClient.builder()
            .region(Region.US_EAST_1)
            .endpointOverride(URI.create(QUEUE).resolve("/")));
  }
}
