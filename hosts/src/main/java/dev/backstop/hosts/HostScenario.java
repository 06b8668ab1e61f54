package dev.backstop.hosts;

import static org.awaitility.Awaitility.await;

import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Plan;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Triage;
import dev.backstop.triage.Verdict;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Takes one application through a duplicate, a retry, a dead letter, a redrive and a stop. */
final class HostScenario {
  static final String CONSUMER = "bookings";

  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Filter ALL = Filter.all().consumer(CONSUMER);

  private final HostApplication application;
  private final HostBroker broker;
  private final String url;

  HostScenario(HostApplication application, HostBroker broker, String url) {
    this.application = application;
    this.broker = broker;
    this.url = url;
  }

  /** Throws at the first step that does not happen. */
  void run() throws Exception {
    execute("create table ledger (id text, cents bigint constraint small check (cents < 1000))");
    send("duplicated", 100, 0);
    send("duplicated", 100, 0);
    send("retried", 200, 1);
    send("large", 5000, 0);

    Map<String, String> environment = new HashMap<>(broker.environment());
    environment.put("DATABASE", url);
    Process process = application.start(environment);
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    try {
      expect(process, "the retry", this::ledger, List.of("duplicated", "retried"));
      // Opened only now, so that it is the application that migrates the schema.
      try (PostgresStore store = PostgresStore.open(url)) {
        redrive(process, store.triage());
      }
      expect(process, "the published receipts", broker::published, 3L);
      expect(process, "the acknowledgements", broker::unacknowledged, 0L);
      process.destroy();
      if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        throw new IllegalStateException("It ignored SIGTERM");
      }
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  private void redrive(Process process, Triage triage) throws SQLException {
    Callable<List<Verdict>> verdicts =
        () -> triage.list(ALL, 0, 10).items().stream().map(DeadLetter::verdict).toList();
    expect(process, "the dead letter", verdicts, List.of(Verdict.NEEDS_FIX));

    execute("alter table ledger drop constraint small");
    Operator operator = triage.as("hosts");
    operator.markFixed(ALL, "dropped the limit");
    Plan plan = operator.plan(ALL, RedriveOptions.defaults());
    long redrive = operator.confirm(plan.id().orElseThrow(), "book it").id();

    expect(process, "the redrive", () -> triage.redrive(redrive).processed(), 1L);
    expect(process, "the ledger", this::ledger, List.of("duplicated", "large", "retried"));
  }

  private static <T> void expect(Process process, String what, Callable<T> actual, T wanted) {
    await(what)
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(250))
        .failFast("It exited before " + what, () -> !process.isAlive())
        .until(actual, wanted::equals);
  }

  private void send(String id, long cents, int failures) throws Exception {
    broker.send("{\"id\": \"%s\", \"cents\": %d, \"failures\": %d}".formatted(id, cents, failures));
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private List<String> ledger() throws SQLException {
    List<String> ids = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("select id from ledger order by id")) {
      while (rows.next()) {
        ids.add(rows.getString(1));
      }
    }
    return ids;
  }
}
