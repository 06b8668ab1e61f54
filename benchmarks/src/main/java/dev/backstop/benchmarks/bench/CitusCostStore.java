package dev.backstop.benchmarks.bench;

import dev.backstop.postgres.PostgresStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A store and a ledger for {@link CitusCost}, in a new schema that is dropped on closing. */
final class CitusCostStore implements AutoCloseable {
  /** Where the tables are. */
  enum Layout {
    PLAIN("Plain PostgreSQL"),
    INBOX("Citus, inbox distributed"),
    BOTH("Citus, inbox and ledger distributed");

    final String label;

    Layout(String label) {
      this.label = label;
    }
  }

  final Layout layout;
  final ServerCpu coordinatorCpu;
  final ServerCpu workersCpu;

  private final String schema = "cost_" + UUID.randomUUID().toString().substring(0, 8);
  private final String url;
  private final Connection connection;

  CitusCostStore(Layout layout, String databaseUrl) throws SQLException {
    this.layout = layout;
    url = databaseUrl + (databaseUrl.contains("?") ? "&" : "?") + "currentSchema=" + schema;
    connection = DriverManager.getConnection(url);
    if (layout != Layout.PLAIN) {
      builder().distribute();
    }
    builder().build().close();
    numbers("create table ledger (number bigint, account integer, cents bigint)");
    if (layout == Layout.BOTH) {
      numbers("select 1 from create_distributed_table('ledger', 'account')");
    }
    String postmaster = "select split_part(pg_read_file('postmaster.pid'), chr(10), 1)";
    coordinatorCpu = new ServerCpu(numbers(postmaster));
    workersCpu =
        new ServerCpu(
            layout == Layout.PLAIN
                ? List.of()
                : numbers("select result from run_command_on_workers($$" + postmaster + "$$)"));
  }

  PostgresStore.Builder builder() {
    return PostgresStore.builder().url(url).schema(schema);
  }

  /** Fails unless each inbox row of this consumer has one row in the ledger. Then empties that. */
  void checkAndEmptyLedger(String consumer) throws SQLException {
    long id = number("select id from consumer where name = '" + consumer + "'");
    long claimed = number("select count(*) from inbox where consumer_id = " + id);
    long booked = number("select count(*) from ledger");
    long events = number("select count(*) from (select distinct account, number from ledger) l");
    if (booked != claimed || events != claimed) {
      throw new IllegalStateException(
          "%d messages left %d rows for %d events".formatted(claimed, booked, events));
    }
    numbers("truncate ledger");
  }

  long inboxRows() throws SQLException {
    return number("select count(*) from inbox");
  }

  /** With its indexes. */
  long inboxBytes() throws SQLException {
    return number(
        "select %s_total_relation_size('inbox')"
            .formatted(layout == Layout.PLAIN ? "pg" : "citus"));
  }

  private long number(String sql) throws SQLException {
    return numbers(sql).get(0);
  }

  private List<Long> numbers(String sql) throws SQLException {
    List<Long> column = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        try (ResultSet rows = statement.getResultSet()) {
          while (rows.next()) {
            column.add(rows.getLong(1));
          }
        }
      }
    }
    return column;
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      numbers("drop schema " + schema + " cascade");
    }
  }
}
