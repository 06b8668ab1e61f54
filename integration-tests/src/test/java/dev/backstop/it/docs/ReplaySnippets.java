package dev.backstop.it.docs;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Dependency;
import java.util.Optional;

/** The examples in the pages on rehearsals, reprocessing and looking up steps. */
final class ReplaySnippets {
  private ReplaySnippets() {}

  record Invoice(String id, long cents) {}

  interface Bank {
    Optional<String> findCharge(String key);
  }

  static Dependency rehearsable(ConsumerBuilder<Invoice> builder) {
    builder.version("4.2.1").rehearsable();
    Dependency rates = Dependency.builder("rates").readOnly().build();
    return rates;
  }

  static void healing(ConsumerBuilder<Invoice> builder) {
    builder.version("4.2.1").rehearsable().autoRedrive().maxDeadLetterShare(0.5);
  }

  static void lookingUp(ConsumerBuilder<Invoice> builder, Bank bankClient) {
    builder.lookUpStep("charge", (message, key) -> bankClient.findCharge(key));
  }

  static void reprocessable(ConsumerBuilder<Invoice> builder) {
    builder
        .reprocessable()
        .handler(
            (message, ctx) -> {
              Invoice invoice = message.payload();
              ctx.writeOnCommit(
                  "insert into tax values (?, ?) on conflict (invoice) do update set cents = excluded.cents",
                  invoice.id(),
                  taxOn(invoice));
              if (!ctx.reprocessing()) {
                ctx.writeOnCommit("update totals set invoices = invoices + 1");
              }
            });
  }

  private static long taxOn(Invoice invoice) {
    return invoice.cents() / 5;
  }
}
