package dev.backstop.benchmarks.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.spi.Destination;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Charges, writes and publishes as the event says, and only then fails if it says so. */
final class EventHandler implements MessageHandler<Event> {
  static final String UNTIL_REDRIVEN = "failing until it is redriven";

  private static final String INSERT =
      "insert into ledger (consumer, id, key, refund, run, receipt, member) values (?, ?, ?, ?, ?, ?, ?)";
  private static final String ADD =
      "insert into balance values (?, ?, ?) on conflict (consumer, account) do update set cents = balance.cents + excluded.cents";

  private final Dependency charges =
      Dependency.builder("charges")
          .timeout(Duration.ofSeconds(3))
          .totalTimeout(Duration.ofSeconds(4))
          .openFor(Duration.ofSeconds(1))
          .build();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Broker broker;
  private final Release release;
  private final String member;
  private final URI endpoint;
  private final Destination destination;

  EventHandler(
      Broker broker, Release release, String member, URI endpoint, Destination destination) {
    this.broker = broker;
    this.release = release;
    this.member = member;
    this.endpoint = endpoint;
    this.destination = destination;
  }

  static Event decode(byte[] payload) {
    Event event = Event.parse(new String(payload, UTF_8));
    if (event.poison() == Event.Poison.UNDECODABLE) {
      throw new IllegalArgumentException("undecodable on purpose");
    }
    return event;
  }

  @Override
  public void handle(Message<Event> message, HandlerContext ctx) throws Exception {
    Event event = message.payload();
    // Tells what this run of the handler wrote and published from what any other did.
    long run = ThreadLocalRandom.current().nextLong();
    String receipt = "";
    if (event.charge() != Event.Charge.NONE) {
      receipt = ctx.callAtMostOnce(charges, "charge", String.class, key -> charge(event));
    }
    boolean refund = release.knowsRefunds() && event.refund();
    write(
        ctx, event, INSERT, broker.label(), event.id(), event.key(), refund, run, receipt, member);
    transfer(ctx, event);
    if (event.publishes()) {
      ctx.publish(
          destination,
          OutgoingMessage.of(Evidence.Published.payload(event.id(), run)).withKey(event.key()));
    }
    TimeUnit.MILLISECONDS.sleep(event.workMillis());
    if (event.poison() == Event.Poison.PERMANENT) {
      throw new PermanentException("poison on purpose");
    }
    failUntilRedriven(event, ctx);
    if (event.poison() == Event.Poison.ALWAYS_FAILS || ctx.attempt() <= event.failures()) {
      throw new TransientException("failing on purpose");
    }
  }

  /** A method of its own, so that these dead letters have a cause of their own. */
  private static void failUntilRedriven(Event event, HandlerContext ctx) {
    if (event.poison() == Event.Poison.UNTIL_REDRIVEN && ctx.attempt() == 1) {
      throw new PermanentException(UNTIL_REDRIVEN);
    }
  }

  /** Queued transfers lock their rows in any order. Others sort them, as their users must. */
  private void transfer(HandlerContext ctx, Event event) throws SQLException {
    List<Evidence.Balance> changes =
        new ArrayList<>(Transfer.of(event.id()).map(Transfer::changes).orElse(List.of()));
    if (event.ownTransaction()) {
      changes.sort(Comparator.comparingInt(Evidence.Balance::account));
    }
    for (Evidence.Balance change : changes) {
      write(ctx, event, ADD, broker.label(), change.account(), change.cents());
    }
  }

  private static void write(HandlerContext ctx, Event event, String sql, Object... values)
      throws SQLException {
    if (!event.ownTransaction()) {
      ctx.writeOnCommit(sql, values);
      return;
    }
    try (PreparedStatement insert = ctx.connection().prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        insert.setObject(i + 1, values[i]);
      }
      insert.executeUpdate();
    }
  }

  private String charge(Event event) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(endpoint)
            .POST(HttpRequest.BodyPublishers.ofString(event.payload()))
            .build();
    return http.send(request, HttpResponse.BodyHandlers.ofString()).body();
  }
}
