package dev.backstop.examples.docs;

import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.MessageHandler;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;

/** The consumer in the README and in docs/getting-started.md. */
public class Ledger {
  record Payment(String id, long cents) {}

  static final String DATABASE = "jdbc:postgresql://127.0.0.1:15432/postgres?user=postgres";

  public static void main(String[] args) {
    MessageHandler<Payment> handler =
        (message, ctx) -> {
          Payment payment = message.payload();
          ctx.writeOnCommit("insert into ledger values (?, ?)", payment.id(), payment.cents());
        };

    try (PostgresStore store = PostgresStore.open(DATABASE);
        BackstopConsumer consumer =
            BackstopConsumer.builder("ledger", Decoder.json(Payment.class))
                .source(
                    KafkaSource.builder()
                        .bootstrapServers("127.0.0.1:19092")
                        .topics("payments")
                        .build())
                .store(store)
                .idempotencyKey(message -> message.payload().id())
                .handler(handler)
                .build()) {
      consumer.run(); // until Ctrl-C or SIGTERM, then drains
    }
  }
}
