package dev.backstop.benchmarks.bench.contender;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** The peers' idempotent write, in plain JDBC so that no mapper slows them. */
final class JdbcLedger implements AutoCloseable {
  private static final String CLAIM =
      "insert into processed (id) values (?) on conflict do nothing";
  private static final String CLAIM_ALL =
      "insert into processed (id) select unnest(?) on conflict do nothing returning id";
  private static final String CLAIM_AND_INSERT_ALL =
      """
      with event as (select unnest(?) as id, unnest(?) as number, unnest(?) as account, unnest(?) as cents),
      won as (insert into processed (id) select id from event on conflict do nothing returning id)
      insert into ledger (number, account, cents)
      select number, account, cents from event where id in (select id from won) order by number""";

  private final HikariDataSource pool;
  private final Work work;
  private final Chore chore;

  JdbcLedger(RunSpec spec) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(spec.jdbcUrl());
    config.setMaximumPoolSize(RunSpec.POOL_SIZE);
    config.setAutoCommit(false);
    pool = new HikariDataSource(config);
    work = spec.work();
    chore = new Chore(work);
  }

  /** A transaction for one message. */
  void apply(byte[] json) {
    LedgerEvent event = LedgerEvent.parse(json);
    chore.perform(event);
    inTransaction(
        connection -> {
          try (PreparedStatement claim = connection.prepareStatement(CLAIM)) {
            claim.setObject(1, UUID.fromString(event.id()));
            if (claim.executeUpdate() == 1) {
              write(connection, event, work);
            }
          }
        });
  }

  /** A transaction for a poll: one multi-row claim, then a JDBC batch. */
  void applyAsBatch(List<LedgerEvent> events) {
    inTransaction(
        connection -> {
          Set<UUID> won = claimAll(connection, events);
          List<LedgerEvent> fresh = new ArrayList<>(events.size());
          for (LedgerEvent event : events) {
            if (won.remove(UUID.fromString(event.id()))) {
              fresh.add(event);
            }
          }
          writeAll(connection, fresh, work);
        });
  }

  /** One statement for a poll. */
  void applyAsArrays(List<LedgerEvent> events) {
    inTransaction(
        connection -> {
          try (PreparedStatement insert = connection.prepareStatement(CLAIM_AND_INSERT_ALL)) {
            insert.setArray(1, ids(connection, events));
            insert.setObject(2, events.stream().mapToLong(LedgerEvent::number).toArray());
            insert.setObject(3, events.stream().mapToInt(LedgerEvent::account).toArray());
            insert.setObject(4, events.stream().mapToLong(LedgerEvent::cents).toArray());
            insert.executeUpdate();
          }
        });
  }

  /** The statements of several events as JDBC batches, for Backstop and the peers alike. */
  static void writeAll(Connection connection, List<LedgerEvent> events, Work work)
      throws SQLException {
    if (work == Work.BALANCE) {
      Balances.addAll(connection, events);
    }
    try (PreparedStatement insert = connection.prepareStatement(Chore.LEDGER)) {
      for (LedgerEvent event : events) {
        bind(insert, event);
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  /** The statements of one event, for Backstop and the peers alike. */
  static void write(Connection connection, LedgerEvent event, Work work) throws SQLException {
    if (work == Work.BALANCE) {
      Balances.add(connection, event);
    }
    try (PreparedStatement insert = connection.prepareStatement(Chore.LEDGER)) {
      bind(insert, event);
      insert.executeUpdate();
    }
    if (work == Work.TWO_STATEMENTS) {
      try (PreparedStatement insert = connection.prepareStatement(Chore.RECEIPT)) {
        insert.setLong(1, event.number());
        insert.setString(2, event.currency());
        insert.executeUpdate();
      }
    }
  }

  @Override
  public void close() {
    pool.close();
  }

  private static void bind(PreparedStatement insert, LedgerEvent event) throws SQLException {
    insert.setLong(1, event.number());
    insert.setInt(2, event.account());
    insert.setLong(3, event.cents());
  }

  private static Set<UUID> claimAll(Connection connection, List<LedgerEvent> events)
      throws SQLException {
    try (PreparedStatement claim = connection.prepareStatement(CLAIM_ALL)) {
      claim.setArray(1, ids(connection, events));
      Set<UUID> won = new HashSet<>();
      try (ResultSet rows = claim.executeQuery()) {
        while (rows.next()) {
          won.add(rows.getObject(1, UUID.class));
        }
      }
      return won;
    }
  }

  private static java.sql.Array ids(Connection connection, List<LedgerEvent> events)
      throws SQLException {
    return connection.createArrayOf("uuid", events.stream().map(LedgerEvent::id).toArray());
  }

  private void inTransaction(Statements statements) {
    try (Connection connection = pool.getConnection()) {
      statements.run(connection);
      connection.commit();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private interface Statements {
    void run(Connection connection) throws SQLException;
  }
}
