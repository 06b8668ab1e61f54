package dev.backstop.examples.service;

import dev.backstop.ConsumerBuilder;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.settings.ConfigurableHandler;

/** Books each payment once. The ledger's constraint makes dead letters of unknown currencies. */
public final class LedgerHandler implements ConfigurableHandler<LedgerHandler.Payment> {
  /** What a message holds, as JSON. */
  public record Payment(String id, long cents, String currency) {}

  @Override
  public void configure(ConsumerBuilder<Payment> consumer) {
    consumer.idempotencyKey(message -> message.payload().id());
  }

  @Override
  public void handle(Message<Payment> message, HandlerContext ctx) {
    Payment payment = message.payload();
    ctx.writeOnCommit(
        "insert into ledger (id, cents, currency) values (?, ?, ?)",
        payment.id(),
        payment.cents(),
        payment.currency());
  }
}
