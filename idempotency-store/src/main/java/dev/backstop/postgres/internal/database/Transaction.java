package dev.backstop.postgres.internal.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.PGConnection;

/** An open transaction. Its settings travel with the next statement, which saves a round trip. */
public final class Transaction {
  private final Database database;
  private final Connection connection;
  private final List<String> unsent;
  private final List<Runnable> afterCommit = new ArrayList<>();
  private Planning planning = Planning.ANY;

  public Transaction(Database database, Connection connection, List<String> preamble) {
    this.database = database;
    this.connection = connection;
    this.unsent = new ArrayList<>(preamble);
  }

  /** Starts a call of the statement with this name, such as {@code inbox.look_up}. */
  public SqlCall sql(String name) {
    return new SqlCall(this, database.statement(name));
  }

  /** What every stored payload, header, result and reason passes through. */
  public ColumnCodec codec() {
    return database.codec();
  }

  /** Whether dead rows are piling up, as far as this process knows. */
  public boolean vacuumIsBlocked() {
    return database.vacuumHorizon().blocked().isPresent();
  }

  /** Undoes the planner settings of Backstop's statements, for a handler's SQL that follows. */
  public Transaction usualPlans() {
    changePlanner(Planning.ANY);
    return this;
  }

  /** The connection, once the settings are in force. */
  public Connection connection() throws SQLException {
    if (!unsent.isEmpty()) {
      try (PreparedStatement settings = connection.prepareStatement(String.join(";", unsent))) {
        unsent.clear();
        settings.execute();
      }
    }
    return connection;
  }

  /** Runs the action if {@link Database#transaction} commits this transaction. */
  public void afterCommit(Runnable action) {
    afterCommit.add(action);
  }

  /** Sends nothing to the server. */
  int prepareThreshold() throws SQLException {
    return connection.unwrap(PGConnection.class).getPrepareThreshold();
  }

  void commit() throws SQLException {
    connection.commit();
    afterCommit.forEach(Runnable::run);
  }

  public void sendWithNext(String setting) {
    unsent.add(setting);
  }

  void plan(Planning wanted) {
    if (wanted != Planning.ANY) {
      changePlanner(wanted);
    }
  }

  List<String> takeUnsent() {
    List<String> settings = List.copyOf(unsent);
    unsent.clear();
    return settings;
  }

  private void changePlanner(Planning wanted) {
    if (wanted != planning) {
      unsent.add(database.statement(wanted.statement).text());
      planning = wanted;
    }
  }
}
