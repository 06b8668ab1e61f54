package dev.backstop.postgres.internal.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.argument.Argument;
import org.jspecify.annotations.Nullable;

/** An open transaction. Its settings travel with the next statement, which saves a round trip. */
public final class Transaction implements AutoCloseable {
  private static final Map<List<Planning>, String> PLANNER_CHANGES = new ConcurrentHashMap<>();

  private final Database database;
  private final Connection connection;
  private final List<String> unsent;
  private @Nullable Handle handle;
  private Planning planning = Planning.ANY;

  public Transaction(Database database, Connection connection, List<String> preamble) {
    this.database = database;
    this.connection = connection;
    this.unsent = new ArrayList<>(preamble);
  }

  /** Starts a call of the statement with this name, such as {@code inbox.admit}. */
  public SqlCall sql(String name) {
    return new SqlCall(this, database.statement(name));
  }

  /** What every stored payload, header, result and reason passes through. */
  public ColumnCodec codec() {
    return database.codec();
  }

  public Transaction pointLookups() {
    changePlanner(Planning.LOOKUP);
    return this;
  }

  /** Undoes the planner settings of Backstop's statements, for a handler's SQL that follows. */
  public Transaction usualPlans() {
    changePlanner(Planning.ANY);
    return this;
  }

  /** Jdbi on this transaction. Do not keep it across a change of planner settings. */
  public Handle handle() throws SQLException {
    Connection ready = connection();
    if (handle == null) {
      handle = database.handleOn(ready);
    }
    return handle;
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

  void commit() throws SQLException {
    connection.commit();
  }

  /** A {@code bigint[]} argument. */
  public static Argument longs(Collection<Long> values) {
    return array("int8", values.toArray(new Long[0]));
  }

  private static Argument array(String type, Object[] values) {
    return (position, statement, context) ->
        statement.setArray(position, context.getConnection().createArrayOf(type, values));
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
      unsent.add(
          PLANNER_CHANGES.computeIfAbsent(
              List.of(planning, wanted), change -> change.get(1).replacing(change.get(0))));
      planning = wanted;
    }
  }

  @Override
  public void close() {
    if (handle != null) {
      try {
        handle.close();
      } catch (JdbiException e) {
        // It owns nothing: the connection is the loan's, and a broken one was reported already.
      }
    }
  }
}
