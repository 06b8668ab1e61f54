package dev.backstop.examples.demo;

import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.TransientException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/** Books a payment and its fee, charging its card first if it has one. */
final class PaymentHandler implements MessageHandler<Payment> {
  private static final Dependency PSP =
      Dependency.builder("psp").timeout(Duration.ofSeconds(10)).tries(1).build();

  private final String consumer;
  private final CardProvider provider;
  private final Map<String, Integer> fees;

  PaymentHandler(String consumer, CardProvider provider, Map<String, Integer> fees) {
    this.consumer = consumer;
    this.provider = provider;
    this.fees = fees;
  }

  @Override
  public void handle(Message<Payment> message, HandlerContext ctx) throws Exception {
    Payment payment = message.payload();
    if (ctx.attempt() == 1 && payment.id().endsWith("07")) {
      throw new TransientException("the fraud check timed out");
    }

    String card = payment.card();
    // This provider takes no idempotency key, so asking twice would charge twice.
    String receipt =
        card == null
            ? null
            : ctx.callAtMostOnce(
                PSP,
                "charge",
                String.class,
                key -> provider.charge(consumer + "/" + payment.id(), card));
    // If this fails, the charge stays on record. A rehearsal or a redrive gets its receipt back.
    int fee = fee(Objects.requireNonNullElse(payment.currency(), "EUR"));
    ctx.writeOnCommit(
        "insert into ledger (consumer, id, account, cents, fee, receipt, payload) values (?, ?, ?, ?, ?, ?, ?)",
        consumer,
        payment.id(),
        payment.account(),
        payment.cents(),
        fee,
        receipt,
        message.bytes());
  }

  private int fee(String currency) {
    Integer fee = fees.get(currency);
    if (fee == null) {
      throw new IllegalStateException("no fee is set for " + currency);
    }
    return fee;
  }
}
