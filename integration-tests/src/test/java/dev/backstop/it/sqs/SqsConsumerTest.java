package dev.backstop.it.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Decoder;
import dev.backstop.Message;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.sqs.SnsDecoder;
import org.junit.jupiter.api.Test;

/** Whole consumers, with a store and handlers, on SQS. */
class SqsConsumerTest {
  @Test
  void aFailedMessageHoldsTheRestOfItsGroupAndBatch() {
    try (Rig rig = new Rig(Broker.SQS_FIFO)) {
      rig.send("a-1", "a-2", "b-1", "a-3");
      rig.start(
          (message, ctx) -> {
            if (message.payload().equals("a-1") && ctx.attempt() < 3) {
              throw new TransientException("not yet");
            }
            Rig.BOOKING.handle(message, ctx);
          });
      rig.awaitLedger("a-1", "a-2", "b-1", "a-3");
    }
  }

  @Test
  void unwrapsSnsEnvelopesAndKeepsThemInDeadLetters() {
    Decoder<String> withTenant =
        new Decoder<>() {
          @Override
          public String decode(byte[] bytes) {
            return new String(bytes, UTF_8);
          }

          @Override
          public String decodeMessage(Message<byte[]> message) {
            return message.header("tenant").orElseThrow() + " " + decode(message.payload());
          }
        };
    String sound =
        """
        {"Type": "Notification", "MessageId": "m", "Message": "{\\"cents\\": 5}",
         "MessageAttributes": {"tenant": {"Type": "String", "Value": "acme"}}}""";
    String noTenant = "{\"Type\": \"Notification\", \"Message\": \"x\"}";
    String confirmation = "{\"Type\": \"SubscriptionConfirmation\", \"Message\": \"x\"}";
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      rig.send(sound, noTenant, confirmation, "raw delivery");
      rig.start(rig.consumer(SnsDecoder.unwrap(withTenant), Rig.BOOKING));
      rig.awaitIdle();

      assertThat(rig.ledger()).containsExactly("acme {\"cents\": 5}");
      assertThat(rig.stored("dead"))
          .containsExactlyInAnyOrder(noTenant, confirmation, "raw delivery");
    }
  }
}
