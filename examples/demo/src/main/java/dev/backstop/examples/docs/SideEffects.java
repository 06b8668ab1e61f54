package dev.backstop.examples.docs;

import dev.backstop.CallResult;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.HttpStatus;
import dev.backstop.OutgoingMessage;
import dev.backstop.kafka.KafkaDestination;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;

/** The code in docs/side-effects.md. */
abstract class SideEffects {
  record Order(String id, String tenant, String email, long cents, String json) {}

  record Receipt(String id, boolean declined) {}

  interface Services {
    Receipt charge(Order order) throws IOException;

    String reserve(Order order, String key);

    void release(String reservation, String key);

    int riskScore(Order order);

    void track(Order order);

    void index(Order order, BigInteger version);
  }

  Dependency dependency() {
    Dependency psp =
        Dependency.builder("psp")
            .timeout(Duration.ofSeconds(3))
            .rateLimit(100, Duration.ofSeconds(1))
            .notPerformedWhen(HttpStatus::isRejection)
            .build();
    return psp;
  }

  Dependency distrustful() {
    Dependency bank = Dependency.builder("bank").notPerformedOnlyWhen(failure -> false).build();
    return bank;
  }

  String idempotencyKey(
      HandlerContext ctx, Dependency psp, HttpClient http, URI charges, Order order)
      throws Exception {
    String receipt =
        ctx.call(
            psp,
            "charge",
            key -> {
              HttpRequest request =
                  HttpRequest.newBuilder(charges)
                      .header("Idempotency-Key", key)
                      .POST(BodyPublishers.ofString(order.json()))
                      .build();
              return HttpStatus.check(http.send(request, BodyHandlers.ofString())).body();
            });
    return receipt;
  }

  void fallback(
      HandlerContext ctx, Dependency fraud, Dependency analytics, Services services, Order order) {
    CallResult<Integer> risk =
        ctx.callOrElse(fraud, "score", key -> services.riskScore(order), () -> 50);
    ctx.writeOnCommit(
        "insert into risk (order_id, score, guessed) values (?, ?, ?)",
        order.id(),
        risk.value(),
        risk.isFallback());
    ctx.tryRun(analytics, "track", key -> services.track(order));
  }

  void compensation(
      HandlerContext ctx, Dependency stock, Dependency psp, Services services, Order order)
      throws IOException {
    String reservation = ctx.call(stock, "reserve", key -> services.reserve(order, key));
    Receipt receipt =
        ctx.callAtMostOnce(psp, "charge", Receipt.class, key -> services.charge(order));
    if (receipt.declined()) {
      ctx.run(stock, "release", key -> services.release(reservation, key));
    }
    ctx.writeOnCommit("update orders set paid = ? where id = ?", !receipt.declined(), order.id());
  }

  void fencing(HandlerContext ctx, Dependency search, Services services, Order order) {
    BigInteger version = ctx.fencingToken().orElseThrow();
    ctx.run(search.forKey(order.tenant()), "index", key -> services.index(order, version));
  }

  void publishing(ConsumerBuilder<Order> builder) {
    KafkaDestination paid =
        KafkaDestination.builder().bootstrapServers("localhost:9092").topic("orders-paid").build();
    builder
        .publishesTo(paid)
        .handler(
            (message, ctx) -> {
              Order order = message.payload();
              ctx.writeOnCommit("update orders set paid = true where id = ?", order.id());
              ctx.publish(paid, OutgoingMessage.of(order.json()).withKey(order.id()));
            });
  }
}
