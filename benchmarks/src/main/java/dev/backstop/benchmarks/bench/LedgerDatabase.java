package dev.backstop.benchmarks.bench;

import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import dev.backstop.benchmarks.bench.contender.Work;
import dev.backstop.testkit.LocalPostgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A database with the ledger in it, which is dropped on closing. */
final class LedgerDatabase implements AutoCloseable {
  private static final AtomicInteger names = new AtomicInteger();
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final Duration COUNTING_PAUSE = Duration.ofMillis(400);
  private static final String TABLES =
      """
      create table ledger (place bigint generated always as identity, number bigint not null,
                           account integer not null, cents bigint not null);
      create table receipt (number bigint not null, currency text not null);
      create table processed (id uuid primary key, at timestamptz not null default now())""";

  private final LocalPostgres postgres;
  private final String name = "bench_" + names.incrementAndGet();
  private Connection connection;

  private LedgerDatabase(LocalPostgres postgres, String template) throws SQLException {
    this.postgres = postgres;
    administer("create database " + name + " template " + template);
    connection = DriverManager.getConnection(url());
  }

  static LedgerDatabase create(LocalPostgres postgres) throws SQLException {
    LedgerDatabase database = new LedgerDatabase(postgres, "template0");
    database.execute(TABLES);
    return database;
  }

  /** Adds the table of balances, with so many accounts at zero. */
  void openAccounts(int accounts) throws SQLException {
    execute(
        """
        create table account (id integer primary key, cents bigint not null);
        insert into account select generate_series(0, %d), 0;
        analyze account"""
            .formatted(accounts - 1));
  }

  LedgerDatabase copy() throws SQLException {
    connection.close();
    LedgerDatabase copy = new LedgerDatabase(postgres, name);
    connection = DriverManager.getConnection(url());
    return copy;
  }

  String url() {
    return postgres.jdbcUrl().replace("/postgres?", "/" + name + "?");
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The first column of a query. */
  double[] numbers(String sql) throws SQLException {
    List<Double> numbers = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        numbers.add(rows.getDouble(1));
      }
    }
    return numbers.stream().mapToDouble(Double::doubleValue).toArray();
  }

  double number(String sql) throws SQLException {
    return numbers(sql)[0];
  }

  /** Waits until so many ledger rows have committed. */
  void awaitLedger(int rows) throws SQLException, InterruptedException {
    awaitBegun("ledger", "place", rows);
    // Inserts that were rolled back have moved the sequence too, so the end may still be far off.
    await("select count(*) from ledger", rows, COUNTING_PAUSE);
  }

  /** Waits until so many of Backstop's messages are {@code parked}, or {@code dead}. */
  void awaitStored(String state, int rows) throws SQLException, InterruptedException {
    awaitBegun("backstop.message", "id", rows);
    await("select count(*) from backstop.message where state = '" + state + "'", rows);
  }

  /** Watches a table's sequence, since counting its rows would take CPU from the contender. */
  void awaitBegun(String table, String identity, int rows)
      throws SQLException, InterruptedException {
    await(
        "select pg_sequence_last_value(pg_get_serial_sequence('%s', '%s'))"
            .formatted(table, identity),
        rows);
  }

  /** Waits until the query gives at least {@code goal}. */
  void await(String progress, int goal) throws SQLException, InterruptedException {
    await(progress, goal, PAUSE);
  }

  private void await(String progress, int goal, Duration pause)
      throws SQLException, InterruptedException {
    long seen = -1;
    long movedAt = System.nanoTime();
    for (long now = (long) number(progress); now < goal; now = (long) number(progress)) {
      if (now != seen) {
        seen = now;
        movedAt = System.nanoTime();
      } else if (System.nanoTime() - movedAt > PATIENCE.toNanos()) {
        throw new IllegalStateException("stuck at %d of %d messages".formatted(now, goal));
      }
      Thread.sleep(pause.toMillis());
    }
  }

  /**
   * Fails unless the ledger holds each of the feed's events once, and any balances are exact.
   *
   * @return how many were applied after a later event of their key
   */
  long check(RunSpec spec, Feed feed) throws SQLException {
    if (spec.work() == Work.TWO_STATEMENTS) {
      requireEachOnce("receipt", feed);
    }
    long late = checkOrder(feed);
    if (spec.work() == Work.BALANCE) {
      requireExactBalances(feed);
    }
    return late;
  }

  /** Like {@link #check}, for the ledger alone. */
  long checkOrder(Feed feed) throws SQLException {
    requireEachOnce("ledger", feed);
    return (long)
        number(
            """
            select count(*) from (
              select number < max(number) over (partition by account order by place) as late from ledger
            ) applied where late""");
  }

  private void requireEachOnce(String table, Feed feed) throws SQLException {
    double[] counts =
        numbers(
            """
            select unnest(array[count(*), count(distinct number) filter (where number between %d and %d)])
            from %s"""
                .formatted(feed.first(), feed.first() + feed.count() - 1, table));
    long lost = feed.count() - (long) counts[1];
    long extra = (long) (counts[0] - counts[1]);
    if (lost != 0 || extra != 0) {
      throw new IllegalStateException(
          "the %s lacks %d events and has %d too many".formatted(table, lost, extra));
    }
  }

  /** Compares with the events themselves, and not with what a contender made of them. */
  private void requireExactBalances(Feed feed) throws SQLException {
    double[] balances = numbers("select cents from account order by id");
    long[] expected = new long[balances.length];
    for (int number = feed.first(); number < feed.first() + feed.count(); number++) {
      expected[LedgerEvent.accountOf(number, balances.length)] += LedgerEvent.centsOf(number);
    }
    long wrong =
        IntStream.range(0, balances.length)
            .filter(id -> (long) balances[id] != expected[id])
            .count();
    if (wrong > 0) {
      throw new IllegalStateException("%d accounts have a wrong balance".formatted(wrong));
    }
  }

  /** Told apart by their times, since a savepoint gives its rows a transaction id of their own. */
  long commits() throws SQLException {
    return (long) number("select count(distinct pg_xact_commit_timestamp(xmin)) from ledger");
  }

  /** The time from the ledger's first commit to its last, by PostgreSQL's own record. */
  double seconds() throws SQLException {
    return number(
        """
        select extract(epoch from max(at) - min(at))
        from (select pg_xact_commit_timestamp(xmin) as at from ledger) commits""");
  }

  /** The size of a table with its indexes. */
  double bytes(String table) throws SQLException {
    return number("select pg_total_relation_size('" + table + "')");
  }

  @Override
  public void close() throws SQLException {
    connection.close();
    administer("drop database " + name + " with (force)");
  }

  private void administer(String sql) throws SQLException {
    try (Connection admin = DriverManager.getConnection(postgres.jdbcUrl());
        Statement statement = admin.createStatement()) {
      statement.execute(sql);
    }
  }
}
