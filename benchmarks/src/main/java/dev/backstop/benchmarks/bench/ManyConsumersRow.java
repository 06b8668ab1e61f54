package dev.backstop.benchmarks.bench;

import dev.backstop.BackstopConsumer;
import dev.backstop.postgres.PostgresStore;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;

/** Many consumers share one store with its default pool: all under load, then all idle. */
final class ManyConsumersRow {
  private static final int CONSUMERS = 30;
  // Longer than an idle thread of a handler lives, and than PostgreSQL holds its counts back.
  private static final int SETTLE_SECONDS = 13;

  private ManyConsumersRow() {}

  static void measure(Lab lab, RowResult.Builder row) throws Exception {
    row.title(CONSUMERS + " consumers on one pool of 16");
    // A thread joins the group of the one that starts it, so this also counts Kafka's clients'.
    ThreadGroup group = new ThreadGroup("many-consumers");
    Topic topic = new Topic(lab.kafka(), Lab.KEYS);
    List<Feed> feeds = new ArrayList<>();
    for (int i = 0; i < CONSUMERS; i++) {
      feeds.add(topic.tail(0));
    }
    MeterRegistry meters = new SimpleMeterRegistry();
    try (LedgerDatabase database = LedgerDatabase.create(lab.postgres())) {
      FutureTask<Running> starting = new FutureTask<>(() -> start(database, feeds, meters));
      new Thread(group, starting).start();
      try (Running unused = starting.get()) {
        applyBurst(topic, lab.scaled(2_000), database);
        row.figure(
            "Under load, outages",
            "",
            meters.find("backstop.store.outages").counters().stream()
                .mapToDouble(Counter::count)
                .sum());
        TimeUnit.SECONDS.sleep(lab.quick() ? 0 : SETTLE_SECONDS);
        watchIdle(lab.quick() ? 1 : 15, group, database, row);
      }
    }
  }

  private record Running(PostgresStore store, List<BackstopConsumer> consumers)
      implements AutoCloseable {
    @Override
    public void close() {
      consumers.stream()
          .map(each -> CompletableFuture.runAsync(each::close, task -> new Thread(task).start()))
          .toList()
          .forEach(CompletableFuture::join);
      store.close();
    }
  }

  /** Every fifth consumer takes a connection for each message. */
  private static Running start(LedgerDatabase database, List<Feed> feeds, MeterRegistry meters) {
    Running running = new Running(PostgresStore.open(database.url()), new ArrayList<>());
    try {
      for (int i = 0; i < feeds.size(); i++) {
        boolean takesConnection = i % 5 == 0;
        running.consumers.add(
            InProcessLedger.consumer("ledger-" + i, feeds.get(i).source(), running.store, meters)
                .handler(
                    (message, ctx) -> {
                      InProcessLedger.book(message.payload(), ctx);
                      if (takesConnection) {
                        ctx.connection();
                      }
                    })
                .build()
                .start());
      }
      return running;
    } catch (RuntimeException e) {
      running.close();
      throw e;
    }
  }

  private static void applyBurst(Topic topic, int events, LedgerDatabase database)
      throws SQLException, InterruptedException {
    try (Producer<byte[], byte[]> producer = topic.producer(20)) {
      for (int i = 0; i < events; i++) {
        topic.sendNext(producer);
      }
    }
    database.awaitLedger(CONSUMERS * events);
    String wrong =
        "select count(*) from (select from ledger group by number having count(*) <> %d) wrong";
    if (database.number(wrong.formatted(CONSUMERS)) > 0) {
      throw new IllegalStateException("some events were not applied once by each consumer");
    }
  }

  private static void watchIdle(
      int seconds, ThreadGroup group, LedgerDatabase database, RowResult.Builder row)
      throws SQLException, InterruptedException {
    String transactions =
        "select xact_commit + xact_rollback from pg_stat_database where datname = current_database()";
    double before = database.number(transactions);
    long began = System.nanoTime();
    int[] threads = new int[seconds];
    for (int i = 0; i < seconds; i++) {
      TimeUnit.SECONDS.sleep(1);
      threads[i] = group.activeCount();
    }
    Arrays.sort(threads);
    row.figure("Idle, threads", "", threads[seconds / 2]);
    row.figure(
        "Idle, transactions a second",
        "",
        (database.number(transactions) - before) * 1e9 / (System.nanoTime() - began));
  }
}
