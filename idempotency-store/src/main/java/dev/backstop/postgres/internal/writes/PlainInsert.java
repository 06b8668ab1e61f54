package dev.backstop.postgres.internal.writes;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An {@code insert into t (columns) values (?, ...)} and nothing more. One statement with many rows
 * costs PostgreSQL a fraction of what as many statements do.
 */
record PlainInsert(String sql, String table, String row) {
  private static final String NAME = "(?:[a-z_][a-z0-9_]*|\"[a-z0-9_]+\")";
  private static final Pattern SHAPE =
      Pattern.compile(
          "\\s*insert\\s+into\\s+(%s(?:\\.%1$s)?)\\s*(?:\\([\\w\\s,\"]+\\)\\s*|\\s)values\\s*(\\([?,\\s]+\\))"
              .formatted(NAME),
          Pattern.CASE_INSENSITIVE);

  // Rows of one statement cannot see each other, and their after-triggers all wait for the last.
  // Only the user's own code could tell, or a foreign key from the table to itself. PostgreSQL
  // records no dependency on its built-in functions.
  private static final String RUNS_NO_USER_CODE =
      """
      select from pg_class c
      where c.oid = to_regclass(?) and c.relkind = 'r' and not c.relhasrules and not c.relrowsecurity
        and not exists (
          select from pg_trigger where tgrelid = c.oid and (not tgisinternal or tgconstrrelid = c.oid))
        and not exists (
          select from pg_attribute where attrelid = c.oid
            and (select typtype from pg_type where oid = atttypid) = 'd')
        and not exists (
          select from (select tableoid, oid from pg_attrdef where adrelid = c.oid
                       union all
                       select tableoid, oid from pg_constraint where conrelid = c.oid) expression
          where exists (
            select from pg_depend where classid = expression.tableoid and objid = expression.oid
              and refclassid in ('pg_proc'::regclass, 'pg_operator'::regclass) offset 0))""";

  static Optional<PlainInsert> of(String sql) {
    Matcher shape = SHAPE.matcher(sql);
    return shape.matches()
        ? Optional.of(new PlainInsert(sql, shape.group(1), shape.group(2)))
        : Optional.empty();
  }

  /** It, if many rows in one statement would be the same as one after another. Never cached. */
  static Optional<PlainInsert> shareable(String sql, Connection connection) throws SQLException {
    Optional<PlainInsert> insert = of(sql);
    return insert.isPresent() && insert.get().runsNoUserCode(connection)
        ? insert
        : Optional.empty();
  }

  private boolean runsNoUserCode(Connection connection) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(RUNS_NO_USER_CODE)) {
      statement.setString(1, table);
      try (ResultSet rows = statement.executeQuery()) {
        return rows.next();
      }
    }
  }

  String withRows(int rows) {
    return sql + ("," + row).repeat(rows - 1);
  }
}
