package dev.backstop.examples.docs;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.FailureKind;
import dev.backstop.MessageHandler;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import java.time.Duration;
import java.time.Instant;
import org.jdbi.v3.core.Jdbi;

/** The code in docs/handlers.md. */
final class HandlerSnippets {
  record Payment(String id, String account, long cents, Instant createdAt) {}

  private HandlerSnippets() {}

  static Decoder<Payment> ownMapper(ObjectMapper mapper) {
    Decoder<Payment> decoder = bytes -> mapper.readValue(bytes, Payment.class);
    return decoder;
  }

  static void changeKey(ConsumerBuilder<Payment> builder) {
    Instant cutOver = Instant.parse("2027-03-01T00:00:00Z");
    builder.idempotencyKey(
        message ->
            message.payload().createdAt().isBefore(cutOver)
                ? message.payload().id()
                : message.payload().account() + "/" + message.payload().id());
  }

  static void configure(ConsumerBuilder<Payment> builder) {
    MessageHandler<Payment> debit =
        (message, ctx) -> {
          Payment payment = message.payload();
          int updated =
              Jdbi.create(ctx.connection())
                  .withHandle(
                      handle ->
                          handle.execute(
                              "update account set cents = cents - ? where id = ? and cents >= ?",
                              payment.cents(),
                              payment.account(),
                              payment.cents()));
          if (updated == 0) {
            throw new PermanentException("the account cannot cover the payment");
          }
          ctx.writeOnCommit(
              "insert into ledger (id, cents) values (?, ?)", payment.id(), payment.cents());
        };
    builder.handler(debit);

    builder
        .retry(
            RetryPolicy.exponential(Duration.ofSeconds(1), Duration.ofMinutes(5)).maxAttempts(10))
        .classify(ArithmeticException.class, FailureKind.PERMANENT)
        .redact(text -> text.replaceAll("\\d{13,19}", "[card]"));
  }
}
