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
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** Waits, charges, writes and publishes as the event says, and only then fails if it says so. */
final class EventHandler implements MessageHandler<Event> {
  static final String UNTIL_REDRIVEN = "failing until it is redriven";
  static final String UNTIL_FIXED = "failing until a release fixes it";
  static final String STEP = "charge";

  private static final String INSERT =
      "insert into ledger (consumer, id, key, refund, run, receipt, member, release) values (?, ?, ?, ?, ?, ?, ?, ?)";
  private static final String OVERWRITE =
      "insert into key_row values (?, ?, array[?::bigint]) on conflict (consumer, key) do update set runs = key_row.runs || excluded.runs";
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
  private final MeterRegistry meters;

  /** Runs or queues a statement. */
  interface Writer {
    void write(String sql, Object... values) throws SQLException;

    static Writer on(Connection connection) {
      return (sql, values) -> {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
          for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
          }
          statement.executeUpdate();
        }
      };
    }
  }

  EventHandler(
      Broker broker,
      Release release,
      String member,
      URI endpoint,
      Destination destination,
      MeterRegistry meters) {
    this.broker = broker;
    this.release = release;
    this.member = member;
    this.endpoint = endpoint;
    this.destination = destination;
    this.meters = meters;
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
    String receipt = begin(event, ctx);
    Writer writer = event.ownTransaction() ? Writer.on(ctx.connection()) : ctx::writeOnCommit;
    book(event, Mode.of(ctx), receipt, writer, ctx::publish);
    transfer(event, writer);
    TimeUnit.MILLISECONDS.sleep(event.workMillis());
    failIfTold(event, ctx);
  }

  /** Does what comes before the writes, and gives the receipt of its charge, if it has one. */
  String begin(Event event, HandlerContext ctx) throws Exception {
    Mode mode = Mode.of(ctx);
    if (mode == Mode.REHEARSED) {
      Tally.REHEARSED_RUNS.count(meters);
    }
    if (event.deferUntil() != 0) {
      try {
        ctx.deferUntil(Instant.ofEpochMilli(event.deferUntil()));
      } catch (RuntimeException deferred) {
        Tally.DEFERRALS.count(meters);
        throw deferred;
      }
    }
    if (event.charge() == Event.Charge.NONE) {
      return "";
    }
    failUntilFixed(event);
    if (mode == Mode.REHEARSED) {
      Tally.REHEARSED_CALLS.count(meters);
    }
    return ctx.callAtMostOnce(charges, STEP, String.class, key -> ask(mode.name(), event).body());
  }

  /** The receipt of its charge, if the endpoint has made one. */
  Optional<String> lookUp(Event event) throws IOException, InterruptedException {
    HttpResponse<String> answer = ask(Endpoint.LOOKUP, event);
    return switch (answer.statusCode()) {
      case 200 -> Optional.of(answer.body());
      case 404 -> Optional.empty();
      default -> throw new IOException("the endpoint cannot say");
    };
  }

  /** Writes its row of the ledger, and publishes. */
  void book(
      Event event,
      Mode mode,
      String receipt,
      Writer writer,
      BiConsumer<Destination, OutgoingMessage> outbox)
      throws SQLException {
    long run = mode.newRun();
    boolean refund = release.knowsRefunds() && event.refund();
    writer.write(
        INSERT,
        broker.label(),
        event.id(),
        event.key(),
        refund,
        run,
        receipt,
        member,
        release.name());
    // Second, or its lock would put the ledger's rows in order.
    writer.write(OVERWRITE, broker.label(), event.key(), run);
    if (event.publishes()) {
      outbox.accept(destination, event.publication(run).message());
    }
  }

  void add(Evidence.Balance change, Writer writer) throws SQLException {
    writer.write(ADD, broker.label(), change.account(), change.cents());
  }

  static List<Evidence.Balance> changesOf(Event event) {
    return Transfer.of(event.id()).map(Transfer::changes).orElse(List.of());
  }

  void failIfTold(Event event, HandlerContext ctx) {
    if (event.poison() == Event.Poison.PERMANENT) {
      throw new PermanentException("poison on purpose");
    }
    failUntilRedriven(event, ctx);
    failUntilFixed(event);
    if (event.poison() == Event.Poison.ALWAYS_FAILS || ctx.attempt() <= event.failures()) {
      throw new TransientException("failing on purpose");
    }
  }

  /** A method of its own, so that these dead letters have a cause of their own. */
  private static void failUntilRedriven(Event event, HandlerContext ctx) {
    if (event.poison() == Event.Poison.UNTIL_REDRIVEN
        && ctx.attempt() == 1
        && !ctx.reprocessing()) {
      throw new PermanentException(UNTIL_REDRIVEN);
    }
  }

  private void failUntilFixed(Event event) {
    if (event.poison() == Event.Poison.UNTIL_FIXED && !release.hasFix()) {
      throw new PermanentException(UNTIL_FIXED);
    }
  }

  /** Queued transfers lock their rows in any order. Others sort them, as their users must. */
  private void transfer(Event event, Writer writer) throws SQLException {
    List<Evidence.Balance> changes = new ArrayList<>(changesOf(event));
    if (event.ownTransaction()) {
      changes.sort(Comparator.comparingInt(Evidence.Balance::account));
    }
    for (Evidence.Balance change : changes) {
      add(change, writer);
    }
  }

  private HttpResponse<String> ask(String path, Event event)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(endpoint.resolve(path))
            .POST(HttpRequest.BodyPublishers.ofString(event.payload()))
            .build();
    return http.send(request, HttpResponse.BodyHandlers.ofString());
  }
}
