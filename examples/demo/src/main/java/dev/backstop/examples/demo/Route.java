package dev.backstop.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.Decoder;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.spi.Source;
import dev.backstop.sqs.SqsSource;
import dev.backstop.testkit.LocalKafka;
import dev.backstop.testkit.LocalSqs;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/**
 * One broker's way from the sender to a consumer. On Kafka, each account's payments keep their
 * order.
 */
record Route(String consumer, Source source, Consumer<List<String>> sender) {
  static final String KAFKA = "ledger-kafka";
  static final String SQS = "ledger-sqs";

  private static final Decoder<Payment> JSON = Decoder.json(Payment.class);

  static Route through(LocalKafka kafka) {
    kafka.createTopic("payments", 6);
    return new Route(
        KAFKA,
        KafkaSource.builder().bootstrapServers(kafka.bootstrapServers()).topics("payments").build(),
        payloads -> {
          // A new topic may refuse the first batch, and with one in flight no later one can pass
          // it.
          Map<String, Object> settings =
              Map.of(
                  "bootstrap.servers",
                  kafka.bootstrapServers(),
                  "max.in.flight.requests.per.connection",
                  1);
          try (var producer =
              new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            for (String payload : payloads) {
              var unused = producer.send(new ProducerRecord<>("payments", keyOf(payload), payload));
            }
          }
        });
  }

  static Route through(LocalSqs sqs) {
    String queue = sqs.createQueue("payments");
    return new Route(
        SQS,
        SqsSource.builder().client(sqs.client()).queueUrl(queue).build(),
        payloads -> {
          for (int from = 0; from < payloads.size(); from += 10) {
            List<SendMessageBatchRequestEntry> batch =
                IntStream.range(from, Math.min(from + 10, payloads.size()))
                    .mapToObj(
                        n ->
                            SendMessageBatchRequestEntry.builder()
                                .id("m" + n)
                                .messageBody(payloads.get(n))
                                .build())
                    .toList();
            if (!sqs.client()
                .sendMessageBatch(request -> request.queueUrl(queue).entries(batch))
                .failed()
                .isEmpty()) {
              throw new IllegalStateException("SQS refused a payment");
            }
          }
        });
  }

  private static String keyOf(String payload) {
    try {
      return Objects.requireNonNullElse(JSON.decode(payload.getBytes(UTF_8)).account(), payload);
    } catch (Exception malformed) {
      return payload;
    }
  }
}
