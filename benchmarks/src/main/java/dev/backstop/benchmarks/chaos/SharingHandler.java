package dev.backstop.benchmarks.chaos;

import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.benchmarks.chaos.EventHandler.Writer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.concurrent.TimeUnit;

/**
 * Does what {@link EventHandler} does, for a consumer whose messages share transactions. Most
 * events use the connection, and read a balance before they write it.
 */
record SharingHandler(Broker broker, EventHandler steps) implements MessageHandler<Event> {
  private static final String NOTE = "insert into on_connection (consumer, key) values (?, ?)";
  private static final String OPEN = "insert into balance values (?, ?, 0) on conflict do nothing";
  private static final String READ =
      "select cents from balance where consumer = ? and account = ? for update";
  private static final String SET =
      "update balance set cents = ? where consumer = ? and account = ?";

  @Override
  public void handle(Message<Event> message, HandlerContext ctx) throws Exception {
    Event event = message.payload();
    if (!event.ownTransaction() && event.id() % 3 == 0) {
      steps.handle(message, ctx); // Its queued writes lie between those of the others.
      return;
    }
    String receipt = steps.begin(event, ctx);
    Connection connection = ctx.connection();
    Writer writer = Writer.on(connection);
    writer.write(NOTE, broker.label(), event.key());
    steps.book(event, Mode.of(ctx), receipt, writer, ctx::publish);
    // Sorted within a message, as users must. Transactions of several can deadlock all the same.
    for (Evidence.Balance change :
        EventHandler.changesOf(event).stream()
            .sorted(Comparator.comparingInt(Evidence.Balance::account))
            .toList()) {
      writer.write(OPEN, broker.label(), change.account());
      long cents = read(connection, change.account());
      writer.write(SET, cents + change.cents(), broker.label(), change.account());
    }
    TimeUnit.MILLISECONDS.sleep(event.workMillis());
    steps.failIfTold(event, ctx);
  }

  private long read(Connection connection, int account) throws SQLException {
    try (PreparedStatement read = connection.prepareStatement(READ)) {
      read.setString(1, broker.label());
      read.setInt(2, account);
      try (ResultSet row = read.executeQuery()) {
        row.next();
        return row.getLong(1);
      }
    }
  }
}
