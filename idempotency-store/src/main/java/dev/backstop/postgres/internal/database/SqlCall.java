package dev.backstop.postgres.internal.database;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.util.PGobject;

/**
 * One run of a named statement: bind its parameters, then ask for its result.
 *
 * <p>Some settings of the driver send text, arrays and times without their type, so a statement
 * casts every array, and any other parameter whose place does not tell its type. Nulls are bound
 * with a type, or the driver would prepare the statement again whenever one came or went.
 */
public final class SqlCall {
  private final Transaction tx;
  private final NamedSql sql;
  private final Map<String, Argument> arguments = new HashMap<>();
  private String following = "";

  /** Makes a value of the current row. */
  @FunctionalInterface
  public interface RowMapper<T extends @Nullable Object> {
    T map(ResultSet row) throws SQLException;
  }

  /** Takes in the current row. */
  @FunctionalInterface
  public interface RowConsumer {
    void accept(ResultSet row) throws SQLException;
  }

  private interface Argument {
    void set(PreparedStatement statement, int position) throws SQLException;
  }

  SqlCall(Transaction tx, NamedSql sql) {
    this.tx = tx;
    this.sql = sql;
  }

  public SqlCall bind(String name, boolean value) {
    return with(name, (statement, at) -> statement.setBoolean(at, value));
  }

  public SqlCall bind(String name, int value) {
    return with(name, (statement, at) -> statement.setInt(at, value));
  }

  public SqlCall bind(String name, long value) {
    return with(name, (statement, at) -> statement.setLong(at, value));
  }

  public SqlCall bind(String name, @Nullable Number value) {
    return value == null
        ? with(name, (statement, at) -> statement.setNull(at, Types.BIGINT))
        : with(name, (statement, at) -> statement.setObject(at, value));
  }

  public SqlCall bind(String name, @Nullable String value) {
    return with(name, (statement, at) -> statement.setString(at, value));
  }

  public SqlCall bind(String name, byte @Nullable [] value) {
    return with(name, (statement, at) -> statement.setBytes(at, value));
  }

  public SqlCall bind(String name, @Nullable UUID value) {
    return value == null
        ? with(name, (statement, at) -> statement.setNull(at, Types.OTHER, "uuid"))
        : with(name, (statement, at) -> statement.setObject(at, value));
  }

  public SqlCall bind(String name, @Nullable Instant value) {
    OffsetDateTime time = value == null ? null : value.atOffset(ZoneOffset.UTC);
    return with(
        name, (statement, at) -> statement.setObject(at, time, Types.TIMESTAMP_WITH_TIMEZONE));
  }

  /** The driver would quote and escape each, which every message would pay for several times. */
  public SqlCall bindUuids(String name, Collection<UUID> values) {
    StringJoiner literal = new StringJoiner(",", "{", "}");
    values.forEach(value -> literal.add(value == null ? "NULL" : value.toString()));
    return with(
        name,
        (statement, at) -> {
          PGobject array = new PGobject();
          array.setType("uuid[]");
          array.setValue(literal.toString());
          statement.setObject(at, array);
        });
  }

  public SqlCall bindLongs(String name, Collection<Long> values) {
    return bindArray(name, "int8", values.toArray(new Long[0]));
  }

  public SqlCall bindTexts(String name, Collection<String> values) {
    return bindArray(name, "text", values.toArray(new String[0]));
  }

  /** Binds a Java array, of objects or of primitives, or null, as an array of the SQL type. */
  public SqlCall bindArray(String name, String elementType, @Nullable Object array) {
    return with(
        name,
        (statement, at) ->
            statement.setArray(
                at,
                statement
                    .getConnection()
                    .unwrap(PGConnection.class)
                    .createArrayOf(elementType, array)));
  }

  /** Sends more statements, which have no parameters, behind this one in the same round trip. */
  public SqlCall followedBy(String statements) {
    following = statements;
    return this;
  }

  /** Runs a statement that gives no rows, and returns how many it changed. */
  public int update() throws SQLException {
    try (PreparedStatement statement = execute()) {
      return statement.getUpdateCount();
    }
  }

  /** Runs the statement once for each item, in one round trip. */
  public <T> void updateEach(Collection<T> items, BiConsumer<SqlCall, T> binder)
      throws SQLException {
    if (items.isEmpty()) {
      return;
    }
    tx.prepareFor(sql);
    try (PreparedStatement statement = tx.connection().prepareStatement(sql.text())) {
      for (T item : items) {
        binder.accept(this, item);
        setArguments(statement);
        statement.addBatch();
      }
      statement.executeBatch();
    }
  }

  public void forEach(RowConsumer consumer) throws SQLException {
    try (PreparedStatement statement = execute();
        ResultSet rows = statement.getResultSet()) {
      while (rows.next()) {
        consumer.accept(rows);
      }
    }
  }

  public <T extends @Nullable Object> List<T> list(RowMapper<T> mapper) throws SQLException {
    List<T> values = new ArrayList<>();
    forEach(row -> values.add(mapper.map(row)));
    return values;
  }

  /** The value of the first row; empty if there is no row, or its value is null. */
  public <T> Optional<T> first(RowMapper<@Nullable T> mapper) throws SQLException {
    try (PreparedStatement statement = execute();
        ResultSet rows = statement.getResultSet()) {
      return rows.next() ? Optional.ofNullable(mapper.map(rows)) : Optional.empty();
    }
  }

  /** The value of the row that the statement always gives. */
  public <T> T one(RowMapper<T> mapper) throws SQLException {
    List<T> values = list(mapper);
    if (values.size() != 1) {
      throw new IllegalStateException(sql.name() + " gave " + values.size() + " rows, not one");
    }
    return values.get(0);
  }

  private SqlCall with(String name, Argument argument) {
    arguments.put(name, argument);
    return this;
  }

  /** Runs it behind the transaction's unsent settings, and moves on to its own result. */
  private PreparedStatement execute() throws SQLException {
    tx.prepareFor(sql);
    List<String> settings = tx.takeUnsent();
    String text = settings.isEmpty() ? sql.text() : String.join(";", settings) + ";" + sql.text();
    PreparedStatement statement =
        tx.connection().prepareStatement(following.isEmpty() ? text : text + ";" + following);
    try {
      setArguments(statement);
      statement.execute();
      for (int i = 0; i < settings.size(); i++) {
        statement.getMoreResults();
      }
      return statement;
    } catch (SQLException | RuntimeException e) {
      statement.close();
      throw e;
    }
  }

  private void setArguments(PreparedStatement statement) throws SQLException {
    int position = 1;
    for (String name : sql.parameters()) {
      Argument argument = arguments.get(name);
      if (argument == null) {
        throw new IllegalStateException(sql.name() + " was given no :" + name);
      }
      argument.set(statement, position++);
    }
  }
}
