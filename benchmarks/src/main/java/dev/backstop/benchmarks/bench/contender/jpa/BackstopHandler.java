package dev.backstop.benchmarks.bench.contender.jpa;

import dev.backstop.ConsumerBuilder;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import dev.backstop.settings.ConfigurableHandler;

/** The handler bean for Backstop's starter. */
class BackstopHandler implements ConfigurableHandler<LedgerEvent> {
  private final Bookkeeper bookkeeper;

  BackstopHandler(Bookkeeper bookkeeper) {
    this.bookkeeper = bookkeeper;
  }

  @Override
  public void configure(ConsumerBuilder<LedgerEvent> consumer) {
    consumer.idempotencyKey(message -> message.payload().id());
  }

  @Override
  public void handle(Message<LedgerEvent> message, HandlerContext ctx) {
    bookkeeper.book(message.payload());
  }
}
