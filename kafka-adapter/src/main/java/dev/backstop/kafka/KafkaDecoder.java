package dev.backstop.kafka;

import static java.util.Objects.requireNonNull;

import dev.backstop.Decoder;
import dev.backstop.Header;
import dev.backstop.Message;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.common.serialization.Deserializer;

/** Lets a Kafka {@link Deserializer}, such as one for Avro or Protobuf, decode payloads. */
public final class KafkaDecoder {
  private KafkaDecoder() {}

  /**
   * A decoder that gives the deserializer each message's topic, headers and payload. Configure the
   * deserializer first and close it yourself. Calls to it take turns, since Kafka does not ask
   * deserializers to be thread-safe.
   *
   * <p>While Confluent's or Apicurio's deserializer cannot reach its schema registry, messages wait
   * and spend no attempts. A malformed record, or one with an unknown schema, is a dead letter.
   */
  public static <T> Decoder<T> of(Deserializer<T> deserializer) {
    requireNonNull(deserializer, "deserializer");
    ReentrantLock turn = new ReentrantLock();
    return new Decoder<>() {
      @Override
      public T decode(byte[] bytes) throws InterruptedException {
        return deserialize("", List.of(), bytes);
      }

      @Override
      public T decodeMessage(Message<byte[]> message) throws InterruptedException {
        return deserialize(message.origin().source(), message.headers(), message.payload());
      }

      private T deserialize(String topic, List<Header> headers, byte[] bytes)
          throws InterruptedException {
        turn.lockInterruptibly();
        try {
          T payload = deserializer.deserialize(topic, RecordConverter.toKafka(headers), bytes);
          if (payload == null) {
            throw new IllegalArgumentException(
                deserializer.getClass().getName() + " returned null for a record with a value");
          }
          return payload;
        } finally {
          turn.unlock();
        }
      }
    };
  }
}
