package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.Header;
import dev.backstop.Message;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.cli.Servers;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.ParkedMessage;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Triage;
import dev.backstop.triage.Verdict;
import java.net.InetAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A database of its own, a running consumer named "ledger", and consoles over them. A payload that
 * begins with "bug" fails until {@link #deployFix}; one that begins with "charge" ends in doubt,
 * and so does one that begins with "receipt", whose step returns a number. One that begins with
 * "down" is parked until the fix, and JSON with the currency "yen" always fails.
 */
final class Shop implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(2);
  static final String METRICS_TOKEN = "a-token-for-metrics-0123";

  final String url = Servers.postgres().createDatabase();
  final PostgresStore store = PostgresStore.open(url);
  final Triage triage = store.triage();
  private final HandFedSource source = new HandFedSource("payments");
  private final Dependency psp = Dependency.builder("psp").timeout(Duration.ofSeconds(1)).build();
  private final List<Console> consoles = new ArrayList<>();
  private final BackstopConsumer consumer;
  private volatile boolean fixed;

  Shop() throws SQLException {
    this(builder -> builder);
  }

  Shop(UnaryOperator<ConsumerBuilder<String>> settings) throws SQLException {
    execute("create table ledger (entry text not null)");
    consumer =
        settings
            .apply(
                BackstopConsumer.builder("ledger", Decoder.text())
                    .source(source)
                    .store(store)
                    .retry(RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(1)))
                    .handler(this::handle))
            .build()
            .start();
  }

  private void handle(Message<String> message, HandlerContext ctx) {
    if (message.payload().startsWith("bug") && !fixed) {
      throw new PermanentException("cannot book " + message.payload());
    }
    if (message.payload().startsWith("down") && !fixed) {
      throw new TransientException("the bank is down for " + message.payload());
    }
    if (message.payload().contains("\"cur\":\"yen\"")) {
      throw new PermanentException("no such currency");
    }
    if (message.payload().startsWith("charge")) {
      ctx.runAtMostOnce(
          psp,
          "charge",
          key -> {
            throw new IllegalStateException("the reply was lost");
          });
    }
    String entry = message.payload();
    if (entry.startsWith("receipt")) {
      long receipt =
          ctx.callAtMostOnce(
              psp,
              "charge",
              Long.class,
              key -> {
                throw new IllegalStateException("the reply was lost");
              });
      entry += " " + receipt;
    }
    ctx.writeOnCommit("insert into ledger values (?)", entry);
  }

  /** Sends a message that is going to fail, and returns its dead letter. */
  DeadLetter fail(String key, String payload, Header... headers) {
    source.send(key, payload.getBytes(UTF_8), headers);
    return await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .until(() -> triage.list(Filter.all().key(key), 0, 1).items(), found -> !found.isEmpty())
        .get(0);
  }

  /** Sends a message that fails, then a later one of its key that succeeds. */
  DeadLetter failAndOvertake(String key, String payload) {
    return overtake(fail(key, payload));
  }

  DeadLetter overtake(DeadLetter deadLetter) {
    long id = deadLetter.id();
    source.send(deadLetter.key(), "later".getBytes(UTF_8));
    return await()
        .atMost(PATIENCE)
        .until(() -> triage.show(id).deadLetter(), found -> found.verdict() == Verdict.UNSAFE);
  }

  /** Sends a message whose step ends in doubt, and returns its id once it can be resolved. */
  long failInDoubt(String key, String payload) throws SQLException {
    long id = fail(key, payload).id();
    endCalls();
    return id;
  }

  /** Lets the deadline of every call pass. */
  void endCalls() throws SQLException {
    execute("update backstop.step set deadline = now()");
  }

  void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      connection.createStatement().execute(sql);
    }
  }

  /** Redrives all that are safe, and waits for the end. */
  Redrive redrive() {
    return redrive(RedriveOptions.defaults());
  }

  Redrive redrive(RedriveOptions options) {
    Operator operator = triage.as("setup");
    long id = operator.plan(Filter.all(), options).id().orElseThrow();
    return awaitEnd(operator.confirm(id, "try again"));
  }

  Redrive awaitEnd(Redrive replay) {
    return await()
        .atMost(PATIENCE)
        .until(
            () -> triage.redrive(replay.id()), run -> run.state().ended() && run.inFlight() == 0);
  }

  void send(String key, String payload) {
    source.send(key, payload.getBytes(UTF_8));
  }

  void send(byte[] key, byte[] payload, Header... headers) {
    source.send(key, payload, headers);
  }

  void awaitDeadLetters(int count) {
    await().atMost(PATIENCE).until(() -> triage.tally(Filter.all()).verdicts().total() == count);
  }

  /** Sends a message that is going to wait, and returns its id once it is parked. */
  long park(String key, String payload) {
    Filter ofKey = Filter.all().key(key);
    int before = triage.listParked(ofKey, 0, 100).items().size();
    send(key, payload);
    return await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .until(
            () -> triage.listParked(ofKey, 0, 100).items(),
            found ->
                found.size() > before && found.get(0).waitsFor() == ParkedMessage.WaitsFor.RETRY)
        .get(before)
        .id();
  }

  void deployFix() {
    fixed = true;
  }

  void stopConsumer() {
    consumer.close();
  }

  List<String> ledger() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        ResultSet rows = connection.createStatement().executeQuery("select entry from ledger")) {
      List<String> entries = new ArrayList<>();
      while (rows.next()) {
        entries.add(rows.getString(1));
      }
      return entries;
    }
  }

  Console console() {
    return console(null, false);
  }

  Console console(String token, boolean readOnly, String... hosts) {
    return console(triage, settings(0, "/", TokenSettings.of(token, "on-call"), readOnly, hosts));
  }

  static ConsoleSettings settings(
      int port, String path, SignInSettings signIn, boolean readOnly, String... hosts) {
    return ConsoleSettings.of(
        InetAddress.getLoopbackAddress(),
        port,
        BasePath.of(path),
        List.of(hosts),
        signIn,
        METRICS_TOKEN,
        readOnly);
  }

  Console console(Triage over, ConsoleSettings settings) {
    Console console = Console.start(over, settings);
    consoles.add(console);
    return console;
  }

  @Override
  public void close() {
    consoles.forEach(Console::close);
    consumer.close();
    store.close();
  }
}
