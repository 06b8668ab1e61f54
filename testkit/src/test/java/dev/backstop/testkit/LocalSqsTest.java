package dev.backstop.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ConnectException;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.model.Message;

class LocalSqsTest {
  @Test
  void servesStandardAndFifoQueuesUntilClosed() {
    int port;
    try (LocalSqs sqs = LocalSqs.start()) {
      port = sqs.endpoint().getPort();
      String standard = sqs.createQueue("orders");
      String fifo = sqs.createQueue("orders.fifo", Map.of("ContentBasedDeduplication", "true"));
      assertThat(standard).startsWith(sqs.endpoint() + "/");

      sqs.client().sendMessage(send -> send.queueUrl(standard).messageBody("one"));
      for (String body : List.of("a", "a", "b")) {
        sqs.client().sendMessage(send -> send.queueUrl(fifo).messageGroupId("g").messageBody(body));
      }

      assertThat(receive(sqs, standard)).containsExactly("one");
      assertThat(receive(sqs, fifo)).containsExactly("a", "b");
    }
    assertThatThrownBy(() -> new Socket("127.0.0.1", port).close())
        .isInstanceOf(ConnectException.class);
  }

  private static List<String> receive(LocalSqs sqs, String url) {
    return sqs
        .client()
        .receiveMessage(
            receive -> receive.queueUrl(url).maxNumberOfMessages(10).waitTimeSeconds(20))
        .messages()
        .stream()
        .map(Message::body)
        .toList();
  }
}
