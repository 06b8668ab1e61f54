package dev.backstop.benchmarks.bench;

import static dev.backstop.benchmarks.bench.Medians.median;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.benchmarks.bench.CitusCostStore.Layout;
import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.LocalKafka;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Measures what a message costs on Citus and on plain PostgreSQL, and prints a table. */
public final class CitusCost {
  private static final String USAGE =
      """
      Usage: bin/bench-citus COORDINATOR_URL PLAIN_URL

      Measures what a message costs on a Citus cluster and on a plain PostgreSQL. Give the JDBC
      URL of a database on each, as a superuser. All servers must be on this Linux machine,
      since their CPU time is read from /proc. It works in schemas of its own, which it drops.
      Takes under four minutes, and needs the machine to itself.
      """;
  private static final int BACKLOG = 600_000;
  private static final int RUNS = 3;
  private static final long LEAD_IN_MILLIS = 700;
  private static final long MEASURED_MILLIS = 2_500;
  private static final long PATIENCE_MILLIS = 60_000;

  private record Way(String label, UnaryOperator<ConsumerBuilder<LedgerEvent>> handler) {}

  private static final List<Way> WAYS =
      List.of(
          new Way(
              "`writeOnCommit`",
              consumer ->
                  consumer.handler((message, ctx) -> InProcessLedger.book(message.payload(), ctx))),
          new Way(
              "`connection()`, 50 a transaction",
              consumer -> consumer.messagesPerTransaction(50).handler(CitusCost::insert)),
          new Way(
              "`connection()`, a transaction each",
              consumer -> consumer.handler(CitusCost::insert)));

  /** Totals so far. */
  private record Reading(long nanos, double messages, double coordinatorCpu, double workersCpu) {}

  private record Run(
      Way way, Layout layout, double rate, double coordinatorMicros, double workersMicros) {}

  private final Topic topic;
  private final List<CitusCostStore> stores;
  private int consumers;

  private CitusCost(Topic topic, List<CitusCostStore> stores) {
    this.topic = topic;
    this.stores = stores;
  }

  /** See {@code --help}. */
  public static void main(String[] args) throws Exception {
    if (args.length != 2) {
      System.out.print(USAGE);
      System.exit(List.of(args).contains("--help") ? 0 : 2);
    }
    try (LocalKafka kafka =
            LocalKafka.builder().property("group.initial.rebalance.delay.ms", "0").start();
        CitusCostStore plain = new CitusCostStore(Layout.PLAIN, args[1]);
        CitusCostStore inbox = new CitusCostStore(Layout.INBOX, args[0]);
        CitusCostStore both = new CitusCostStore(Layout.BOTH, args[0])) {
      CitusCost cost = new CitusCost(new Topic(kafka, Lab.KEYS), List.of(plain, inbox, both));
      cost.round(); // for the JIT compiler
      List<Run> runs = new ArrayList<>();
      for (int i = 0; i < RUNS; i++) {
        runs.addAll(cost.round());
      }
      cost.print(runs);
    }
    System.exit(0);
  }

  private List<Run> round() throws SQLException, InterruptedException {
    List<Run> runs = new ArrayList<>();
    for (Way way : WAYS) {
      for (CitusCostStore store : stores) {
        Run run = run(way, store);
        System.err.printf(
            "  %s, %s: %,.0f msg/s, %.0f + %.0f us%n",
            way.label(),
            store.layout.label,
            run.rate(),
            run.coordinatorMicros(),
            run.workersMicros());
        runs.add(run);
      }
    }
    return runs;
  }

  private Run run(Way way, CitusCostStore tables) throws SQLException, InterruptedException {
    String name = "run-" + ++consumers;
    MeterRegistry meters = new SimpleMeterRegistry();
    Reading before;
    Reading after;
    try (PostgresStore store = tables.builder().build();
        BackstopConsumer consumer =
            way.handler()
                .apply(InProcessLedger.consumer(name, topic.tail(BACKLOG).source(), store, meters))
                .build()) {
      consumer.start();
      Counter done = meters.get("backstop.messages").tag("outcome", "done").counter();
      for (long waited = 0; done.count() == 0 && waited < PATIENCE_MILLIS; waited += 10) {
        Thread.sleep(10);
      }
      Thread.sleep(LEAD_IN_MILLIS);
      before = read(done, tables);
      Thread.sleep(MEASURED_MILLIS);
      after = read(done, tables);
    }
    tables.checkAndEmptyLedger(name);
    double messages = after.messages() - before.messages();
    if (messages == 0 || after.messages() >= BACKLOG) {
      throw new IllegalStateException(way.label() + " stalled, or ran out of messages");
    }
    return new Run(
        way,
        tables.layout,
        messages * 1e9 / (double) (after.nanos() - before.nanos()),
        (after.coordinatorCpu() - before.coordinatorCpu()) / messages,
        (after.workersCpu() - before.workersCpu()) / messages);
  }

  private static Reading read(Counter done, CitusCostStore tables) {
    return new Reading(
        System.nanoTime(),
        done.count(),
        tables.coordinatorCpu.micros(),
        tables.workersCpu.micros());
  }

  private void print(List<Run> runs) throws SQLException {
    System.out.println(
        "| The handler's insert | Tables | Messages a second | Coordinator's CPU, µs | Workers' CPU, µs |");
    System.out.println("|---|---|--:|--:|--:|");
    for (Way way : WAYS) {
      for (Layout layout : Layout.values()) {
        List<Run> own =
            runs.stream().filter(run -> run.way().equals(way) && run.layout() == layout).toList();
        System.out.printf(
            "| %s | %s | %,.0f | %,.0f | %,.0f |%n",
            way.label(),
            layout.label,
            median(own, Run::rate),
            median(own, Run::coordinatorMicros),
            median(own, Run::workersMicros));
      }
    }
    System.out.println();
    for (CitusCostStore store : stores) {
      long rows = store.inboxRows();
      System.out.printf(
          "%s: %d bytes for each of %,d inbox rows%n",
          store.layout.label, store.inboxBytes() / rows, rows);
    }
  }

  private static void insert(Message<LedgerEvent> message, HandlerContext ctx) throws SQLException {
    try (PreparedStatement insert =
        ctx.connection().prepareStatement("insert into ledger values (?, ?, ?)")) {
      insert.setLong(1, message.payload().number());
      insert.setInt(2, message.payload().account());
      insert.setLong(3, message.payload().cents());
      insert.execute();
    }
  }
}
