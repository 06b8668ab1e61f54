package dev.backstop.it.docs;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.kafka.KafkaDecoder;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.sqs.SnsDecoder;
import dev.backstop.sqs.SqsDestination;
import dev.backstop.sqs.SqsSource;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.LongDeserializer;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The code in docs/kafka.md and docs/sqs.md. */
final class BrokerSnippets {
  private BrokerSnippets() {}

  record Payment(String id, long cents) {}

  static List<Object> kafka(String jaasConfig) {
    KafkaSource source =
        KafkaSource.builder()
            .bootstrapServers("kafka-1:9093,kafka-2:9093")
            .topics("payments", "refunds")
            .properties(
                Map.of(
                    "security.protocol", "SASL_SSL",
                    "sasl.mechanism", "SCRAM-SHA-512",
                    "sasl.jaas.config", jaasConfig))
            .build();
    Decoder<Long> decoder = KafkaDecoder.of(new LongDeserializer());
    KafkaDestination receipts =
        KafkaDestination.builder().bootstrapServers("kafka-1:9092").topic("receipts").build();
    KafkaDestination usReceipts =
        KafkaDestination.builder()
            .bootstrapServers("kafka-us:9092")
            .topic("receipts")
            .name("us-receipts")
            .build();
    return List.of(source, decoder, receipts, usReceipts);
  }

  static void keyPerTopic(ConsumerBuilder<Payment> builder) {
    builder.idempotencyKey(message -> message.origin().source() + ":" + message.payload().id());
  }

  static List<Object> sqs(SqsClient sqs, String queueUrl) {
    SqsSource source = SqsSource.builder().client(sqs).queueUrl(queueUrl).build();
    Decoder<Payment> decoder = SnsDecoder.unwrap(Decoder.json(Payment.class));
    SqsDestination receipts = SqsDestination.builder().client(sqs).queueUrl(queueUrl).build();
    return List.of(source, decoder, receipts);
  }
}
