package dev.backstop.examples.docs;

import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** A tool in docs/getting-started.md, for readers without Kafka's console producer. */
public class Send {
  public static void main(String[] args) throws Exception {
    Map<String, Object> settings = Map.of("bootstrap.servers", "127.0.0.1:19092");
    try (var kafka =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      for (String json : args) {
        kafka.send(new ProducerRecord<>("payments", json)).get();
      }
    }
  }
}
