package dev.backstop.postgres.internal.database;

import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.argument.Argument;
import org.jspecify.annotations.Nullable;

/** An open transaction. Its settings travel with the next statement, which saves a round trip. */
public final class Transaction implements AutoCloseable {
  private static final List<String> POINT_LOOKUPS =
      List.of("enable_seqscan", "enable_bitmapscan", "enable_hashjoin", "enable_mergejoin", "jit");
  private static final String PLAN_POINT_LOOKUPS = planner("'off'", "'force_generic_plan'");
  private static final String PLAN_AS_USUAL = planner("null", "null");

  private final Database database;
  private final Connection connection;
  private final List<String> unsent;
  private @Nullable Handle handle;
  private boolean pointLookups;

  public Transaction(Database database, Connection connection, List<String> preamble) {
    this.database = database;
    this.connection = connection;
    this.unsent = new ArrayList<>(preamble);
  }

  /**
   * Makes the planner use indexes from here on. Queue tables swing between empty and huge, and a
   * plan cached while one was empty would scan it for as long as the connection lives.
   */
  public Transaction pointLookups() {
    if (!pointLookups) {
      pointLookups = true;
      unsent.add(PLAN_POINT_LOOKUPS);
    }
    return this;
  }

  /** Undoes {@link #pointLookups()}. */
  public Transaction usualPlans() {
    if (pointLookups) {
      pointLookups = false;
      unsent.add(PLAN_AS_USUAL);
    }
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

  /** A {@code uuid[]} argument. */
  public static Argument uuids(Collection<UUID> values) {
    return array("uuid", values.toArray(new UUID[0]));
  }

  /** A {@code bigint[]} argument. */
  public static Argument longs(Collection<Long> values) {
    return array("int8", values.toArray(new Long[0]));
  }

  /** A {@code text[]} argument. */
  public static Argument texts(Collection<String> values) {
    return array("text", values.toArray(new String[0]));
  }

  /** A {@code uuid} argument that keeps its type when it is null. */
  public static Argument uuid(@Nullable UUID value) {
    return (position, statement, context) -> {
      if (value == null) {
        statement.setNull(position, Types.OTHER, "uuid");
      } else {
        statement.setObject(position, value);
      }
    };
  }

  private static Argument array(String type, Object[] values) {
    return (position, statement, context) ->
        statement.setArray(position, context.getConnection().createArrayOf(type, values));
  }

  public void sendWithNext(String setting) {
    unsent.add(setting);
  }

  public Array uuidArray(Collection<UUID> values) throws SQLException {
    return arrayOf("uuid", values.toArray(new UUID[0]));
  }

  public Array arrayOf(String type, @Nullable Object[] values) throws SQLException {
    return connection.createArrayOf(type, values);
  }

  public interface RowReader {
    void read(ResultSet row) throws SQLException;
  }

  /** Plain JDBC, for the statements that every message pays for. */
  public void query(String sql, List<Object> args, RowReader reader) throws SQLException {
    int settings = unsent.size();
    String text = settings == 0 ? sql : String.join(";", unsent) + ";" + sql;
    unsent.clear();
    try (PreparedStatement statement = connection.prepareStatement(text)) {
      for (int i = 0; i < args.size(); i++) {
        statement.setObject(i + 1, args.get(i));
      }
      statement.execute();
      for (int i = 0; i < settings; i++) {
        statement.getMoreResults(Statement.CLOSE_CURRENT_RESULT);
      }
      try (ResultSet rows = statement.getResultSet()) {
        while (rows.next()) {
          reader.read(rows);
        }
      }
    }
  }

  private static String planner(String switches, String planCache) {
    return POINT_LOOKUPS.stream()
        .map(name -> "set_config('" + name + "', " + switches + ", true)")
        .collect(
            Collectors.joining(
                ", ", "select ", ", set_config('plan_cache_mode', " + planCache + ", true)"));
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
