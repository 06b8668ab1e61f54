package dev.backstop.benchmarks.bench.contender;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads balances, adds events to them in Java, and writes them back. The read takes no lock, since
 * an account is an ordering key: a contender that ran two of its events at once would lose one.
 */
final class Balances {
  private static final String READ = "select cents from account where id = ?";
  private static final String READ_ALL = "select id, cents from account where id = any(?)";
  private static final String UPDATE = "update account set cents = ? where id = ?";

  private Balances() {}

  static void add(Connection connection, LedgerEvent event) throws SQLException {
    long cents;
    try (PreparedStatement read = connection.prepareStatement(READ)) {
      read.setInt(1, event.account());
      try (ResultSet row = read.executeQuery()) {
        row.next();
        cents = row.getLong(1);
      }
    }
    try (PreparedStatement update = connection.prepareStatement(UPDATE)) {
      update.setLong(1, cents + event.cents());
      update.setInt(2, event.account());
      update.executeUpdate();
    }
  }

  /** One read, and a JDBC batch with one update for each account. */
  static void addAll(Connection connection, List<LedgerEvent> events) throws SQLException {
    Map<Integer, Long> balances = new TreeMap<>();
    try (PreparedStatement read = connection.prepareStatement(READ_ALL)) {
      read.setObject(1, events.stream().mapToInt(LedgerEvent::account).toArray());
      try (ResultSet rows = read.executeQuery()) {
        while (rows.next()) {
          balances.put(rows.getInt(1), rows.getLong(2));
        }
      }
    }
    events.forEach(event -> balances.merge(event.account(), event.cents(), Long::sum));
    try (PreparedStatement update = connection.prepareStatement(UPDATE)) {
      for (Map.Entry<Integer, Long> balance : balances.entrySet()) {
        update.setLong(1, balance.getValue());
        update.setInt(2, balance.getKey());
        update.addBatch();
      }
      update.executeBatch();
    }
  }
}
