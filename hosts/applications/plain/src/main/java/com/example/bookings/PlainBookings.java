package com.example.bookings;

import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.HandlerContext;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.Destination;

/** An application with no framework. */
public final class PlainBookings {
  private PlainBookings() {}

  public static void main(String[] args) {
    String servers = System.getenv("KAFKA");
    Destination receipts =
        KafkaDestination.builder().bootstrapServers(servers).topic(System.getenv("OUT")).build();
    try (PostgresStore store = PostgresStore.open(System.getenv("DATABASE"));
        BackstopConsumer consumer =
            BackstopConsumer.builder("bookings", Decoder.json(Booking.class))
                .source(
                    KafkaSource.builder()
                        .bootstrapServers(servers)
                        .topics(System.getenv("IN"))
                        .build())
                .store(store)
                .idempotencyKey(message -> message.payload().id())
                .publishesTo(receipts)
                .handler(new BookingHandler(HandlerContext::writeOnCommit, receipts))
                .build()) {
      consumer.run();
    }
  }
}
