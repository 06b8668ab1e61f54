package com.example.payments;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.settings.ConfigurableHandler;
import dev.backstop.spi.Destination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Function;

/** Compiled once against the old release, and run unchanged by the service of both. */
public class PaymentHandler implements ConfigurableHandler<PaymentHandler.Payment> {
  private static final String RELEASE = System.getenv("RELEASE");
  private static final Path CALLS = Path.of(System.getenv("CALLS"));
  private static final Dependency BANK = Dependency.builder("bank").build();

  private Destination receipts;

  /** The fate says how it is to be handled. */
  public record Payment(long id, String consumer, String account, String fate, String card) {}

  /** Knows a producer's copies too, by the payment's id. */
  public static final class ById extends PaymentHandler {
    @Override
    public void configure(ConsumerBuilder<Payment> consumer) {
      consumer.idempotencyKey(message -> "payment-" + message.payload().id());
    }
  }

  @Override
  public void useDestinations(Function<String, Destination> destinations) {
    receipts = destinations.apply("receipts");
  }

  @Override
  public void handle(Message<Payment> message, HandlerContext ctx) throws Exception {
    Payment payment = message.payload();
    switch (payment.fate()) {
      case "RETRIED" -> {
        ctx.run(BANK, "reserve", key -> call("reserve", payment, key));
        failUntilAttempt(3, payment, ctx);
        ctx.publish(receipts, OutgoingMessage.of(Long.toString(payment.id())));
      }
      case "CHARGED" -> {
        ctx.runAtMostOnce(BANK, "charge", key -> call("charge", payment, key));
        failUntilAttempt(2, payment, ctx);
      }
      case "REJECTED" -> {
        if (!isFixed(payment, ctx)) {
          throw new PermanentException("declined: " + payment.card());
        }
      }
      default -> {}
    }
    ctx.writeOnCommit(
        "insert into applied (id, consumer, account, release) values (?, ?, ?, ?)",
        payment.id(),
        payment.consumer(),
        payment.account(),
        RELEASE);
  }

  private static void failUntilAttempt(int attempt, Payment payment, HandlerContext ctx) {
    if (ctx.attempt() < attempt) {
      throw new TransientException("try later: " + payment.card());
    }
  }

  private static boolean isFixed(Payment payment, HandlerContext ctx) throws SQLException {
    try (PreparedStatement query = ctx.connection().prepareStatement("select below from fixed");
        ResultSet row = query.executeQuery()) {
      return row.next() && payment.id() < row.getLong(1);
    }
  }

  /** A file stands in for the bank, since neither a rollback nor a kill takes a line back. */
  private static void call(String step, Payment payment, String key) throws IOException {
    Files.writeString(
        CALLS, "%s %d %s %s\n".formatted(step, payment.id(), key, RELEASE), CREATE, APPEND);
  }
}
