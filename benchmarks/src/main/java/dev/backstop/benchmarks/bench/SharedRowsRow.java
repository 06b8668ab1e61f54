package dev.backstop.benchmarks.bench;

import dev.backstop.BackstopConsumer;
import dev.backstop.HandlerContext;
import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import dev.backstop.postgres.PostgresStore;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Several instances whose messages all update the same few rows. */
final class SharedRowsRow {
  private static final int ACCOUNTS = 100;
  private static final String CREDIT = "update balance set credits = credits + 1 where id = ?";
  private static final int BACKLOG = 600_000;
  private static final Duration QUEUED_WINDOW = Duration.ofSeconds(9);
  private static final Duration CONNECTION_WINDOW = Duration.ofSeconds(3);

  private SharedRowsRow() {}

  static void measure(Lab lab, RowResult.Builder row) throws Exception {
    row.title("Every message updates rows out of %d".formatted(ACCOUNTS));
    rate(lab, 1, 1, true); // warms up
    rate(lab, 1, 1, false);
    for (int rows = 1; rows <= 2; rows++) {
      double ofOne = 0;
      for (int instances = 1; instances <= 3; instances++) {
        String label =
            (rows == 1 ? "One row, " : "Two rows in any order, ")
                + (instances == 1 ? "1 instance" : instances + " instances");
        double queued = rate(lab, instances, rows, true);
        row.figure(label, " " + RowResult.Series.RATE, queued);
        if (instances == 1) {
          ofOne = queued;
        } else {
          row.figure(label + ", to one instance", "x", queued / ofOne);
        }
        row.figure(
            label + ", to ctx.connection()", "x", queued / rate(lab, instances, rows, false));
      }
    }
  }

  /** Over a window that opens a second after every instance has committed something. */
  private static double rate(Lab lab, int instances, int rows, boolean queued) throws Exception {
    Feed feed = lab.backlog().tail(BACKLOG / (lab.quick() ? 4 : 1));
    Duration window = (queued ? QUEUED_WINDOW : CONNECTION_WINDOW).dividedBy(lab.quick() ? 9 : 1);
    try (LedgerDatabase database = LedgerDatabase.create(lab.postgres())) {
      database.execute(
          """
          create table balance (id int primary key, credits bigint not null);
          insert into balance select generate_series(0, %d), 0"""
              .formatted(ACCOUNTS - 1));
      List<MeterRegistry> meters = new ArrayList<>();
      List<PostgresStore> stores = new ArrayList<>();
      List<BackstopConsumer> consumers = new ArrayList<>();
      double rate;
      try {
        for (int i = 0; i < instances; i++) {
          meters.add(new SimpleMeterRegistry());
          stores.add(PostgresStore.open(database.url()));
          consumers.add(
              InProcessLedger.consumer(
                      RunSpec.CONSUMER, feed.source(), stores.get(i), meters.get(i))
                  .handler((message, ctx) -> handle(message.payload(), ctx, rows, queued))
                  .build());
        }
        consumers.parallelStream().forEach(BackstopConsumer::start);
        awaitAllWorking(meters);
        Thread.sleep(1_000); // for the new connections and the last rebalance
        long began = System.nanoTime();
        double before = meters.stream().mapToDouble(SharedRowsRow::done).sum();
        Thread.sleep(window.toMillis());
        double after = meters.stream().mapToDouble(SharedRowsRow::done).sum();
        rate = (after - before) * 1e9 / (System.nanoTime() - began);
        if (after >= feed.count()) {
          throw new IllegalStateException("the backlog ran out before the window closed");
        }
      } finally {
        consumers.parallelStream().forEach(BackstopConsumer::close);
        stores.forEach(PostgresStore::close);
      }
      check(database, rows);
      return rate;
    }
  }

  private static void handle(LedgerEvent event, HandlerContext ctx, int rows, boolean queued)
      throws SQLException {
    int[] accounts = new SplittableRandom(event.number()).ints(rows, 0, ACCOUNTS).toArray();
    if (queued) {
      for (int account : accounts) {
        ctx.writeOnCommit(CREDIT, account);
      }
    } else {
      Arrays.sort(accounts); // in any order, these transactions would deadlock
      try (PreparedStatement credit = ctx.connection().prepareStatement(CREDIT)) {
        for (int account : accounts) {
          credit.setInt(1, account);
          credit.executeUpdate();
        }
      }
    }
    InProcessLedger.book(event, ctx);
  }

  private static void awaitAllWorking(List<MeterRegistry> meters) throws InterruptedException {
    for (int polls = 0; meters.stream().anyMatch(registry -> done(registry) == 0); polls++) {
      if (polls == 1_200) {
        throw new IllegalStateException("an instance has committed nothing for a minute");
      }
      Thread.sleep(50);
    }
  }

  private static double done(MeterRegistry meters) {
    return meters.get("backstop.messages").tag("outcome", "done").counter().count();
  }

  private static void check(LedgerDatabase database, int rows) throws SQLException {
    double booked = database.number("select count(*) from ledger");
    if (database.number("select count(distinct number) from ledger") != booked
        || database.number("select sum(credits) from balance") != rows * booked
        || database.number("select count(*) from backstop.message where state = 'dead'") != 0) {
      throw new IllegalStateException(
          "a message was applied twice, in part, or became a dead letter");
    }
  }
}
