package com.example.bookings;

import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.OutgoingMessage;
import dev.backstop.TransientException;
import dev.backstop.spi.Destination;

/** Calls, writes and publishes, so that every library behind the context is used. */
final class BookingHandler implements MessageHandler<Booking> {
  private static final Dependency CARDS = Dependency.builder("cards").build();

  /** How the application writes to its database. */
  interface Writer {
    void write(HandlerContext ctx, String sql, Object... args);
  }

  private final Writer writer;
  private final Destination receipts;

  BookingHandler(Writer writer, Destination receipts) {
    this.writer = writer;
    this.receipts = receipts;
  }

  @Override
  public void handle(Message<Booking> message, HandlerContext ctx) {
    Booking booking = message.payload();
    String receipt = ctx.callAtMostOnce(CARDS, "charge", String.class, key -> "r-" + booking.id());
    writer.write(ctx, "insert into ledger values (?, ?)", booking.id(), booking.cents());
    ctx.publish(receipts, OutgoingMessage.of(receipt));
    if (ctx.attempt() <= booking.failures()) {
      throw new TransientException("failing on purpose");
    }
  }
}
