package dev.backstop.it.triage;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.RetryPolicy;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;

/**
 * What the tests of identity share. Payloads such as {@code a-p1:10} have the ordering key {@code
 * a}, the idempotency key {@code p1} and an amount.
 */
abstract class PaymentsFixture {
  static final RetryPolicy NO_EARLY_RETRY =
      RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(1));

  final Dependency bank = Dependency.builder("bank").build();
  final Queue<String> charges = new ConcurrentLinkedQueue<>();
  Incident incident;
  Rig rig;

  @AfterEach
  void close() {
    incident.close();
  }

  void use(Broker broker) {
    incident = new Incident(broker);
    incident.fault = Incident.NO_FAULT;
    rig = incident.rig;
  }

  ConsumerBuilder<String> payments() {
    return incident.consumer().idempotencyKey(PaymentsFixture::paymentId);
  }

  static String paymentId(Message<String> message) {
    return message.payload().split("[-:]", -1)[1];
  }

  void charge(Message<String> message, HandlerContext ctx, boolean atMostOnce) {
    if (atMostOnce) {
      ctx.runAtMostOnce(bank, "charge", key -> charges.add(message.payload()));
    } else {
      ctx.run(bank, "charge", key -> charges.add(message.payload()));
    }
  }

  void makeDue() {
    rig.execute(
        "update backstop.message set due_at = now(); update backstop.key set due_at = now() where due_at is not null");
  }
}
