package dev.backstop.it.sqs;

import static dev.backstop.spi.Sender.Status.FAILED;
import static dev.backstop.spi.Sender.Status.REFUSED;
import static dev.backstop.spi.Sender.Status.SENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Header;
import dev.backstop.OutgoingMessage;
import dev.backstop.it.support.ManualIntake;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Sender;
import dev.backstop.spi.Sender.Receipt;
import dev.backstop.sqs.SqsDestination;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequest;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResponse;

class SqsDestinationTest {
  @Test
  void aFifoQueueDropsARepeatedSendButNotARepeatedBody() {
    TestQueue queue = TestQueue.fifo();
    List<OutgoingMessage> messages =
        List.of(
            message("1", "same").withKey("a key"),
            message("2", "same").withKey("a key"),
            message("3", "keyless"));
    try (Sender sender = open(queue, TestQueue.client())) {
      assertThat(sender.send(messages)).map(Receipt::status).containsExactly(SENT, SENT, SENT);
      assertThat(sender.send(messages)).map(Receipt::status).containsExactly(SENT, SENT, SENT);
    }
    assertThat(queue.visible()).isEqualTo(3);
  }

  @Test
  void sendsNothingBehindAFailedMessageOfItsKey() {
    TestQueue queue = TestQueue.fifo();
    TappedSqs failsFirstEntry =
        new TappedSqs() {
          @Override
          public SendMessageBatchResponse sendMessageBatch(SendMessageBatchRequest request) {
            if (!requests(SendMessageBatchRequest.class).isEmpty()) {
              return super.sendMessageBatch(request);
            }
            var rest = request.entries().subList(1, request.entries().size());
            return super.sendMessageBatch(request.copy(r -> r.entries(rest)))
                .copy(answer -> answer.failed(internalError(request.entries().get(0).id())));
          }
        };
    try (Sender sender = open(queue, failsFirstEntry)) {
      List<Receipt> receipts =
          sender.send(
              List.of(
                  message("1", "a1").withKey("a"), message("2", "a2").withKey("a"),
                  message("3", "b1").withKey("b"), message("4", "b2").withKey("b")));
      assertThat(receipts).map(Receipt::status).containsExactly(FAILED, FAILED, SENT, SENT);
    }
    assertThat(queue.visible()).isEqualTo(2);
  }

  @Test
  void splitsBatchesByCountAndSizeAndRefusesOnlyWhatSqsCannotTake() {
    TestQueue queue = TestQueue.standard();
    List<OutgoingMessage> messages = new ArrayList<>(List.of(message("bad", "\0")));
    TestQueue.numbers(0, 3).forEach(id -> messages.add(message(id, "x".repeat(400_000))));
    TestQueue.numbers(3, 15).forEach(id -> messages.add(message(id, "small")));
    TappedSqs sqs = new TappedSqs();
    try (Sender sender = open(queue, sqs)) {
      List<Receipt> receipts = sender.send(messages);
      assertThat(receipts.get(0).status()).isEqualTo(REFUSED);
      assertThat(receipts.subList(1, 16)).map(Receipt::status).containsOnly(SENT);
    }
    assertThat(sqs.requests(SendMessageBatchRequest.class))
        .map(r -> r.entries().size())
        .containsExactly(2, 10, 3);
    assertThat(queue.visible()).isEqualTo(15);
  }

  @Test
  void headersArriveWithTheirExactBytes() {
    TestQueue queue = TestQueue.standard();
    OutgoingMessage message =
        message("1", "€ 😀")
            .withHeaders(
                List.of(Header.ofBytes("raw", new byte[] {0, -1}), Header.of("zeroes", "007")));
    try (Sender sender = open(queue, TestQueue.client());
        ManualIntake intake = new ManualIntake("next").open(queue.source().build())) {
      sender.send(List.of(message));
      RawMessage received = intake.awaitDeliveries(1).get(0).message();
      assertThat(received.payload()).isEqualTo(message.payload());
      assertThat(received.headers()).isEqualTo(message.headers());
    }
  }

  private static OutgoingMessage message(String id, String body) {
    return OutgoingMessage.of(body).withHeader(OutgoingMessage.ID_HEADER, id);
  }

  private static Sender open(TestQueue queue, SqsClient client) {
    return SqsDestination.builder().client(client).queueUrl(queue.url()).build().open();
  }
}
