package dev.backstop.it.writes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.io.StringWriter;
import java.sql.Array;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.core.BaseConnection;

/** What a handler gets from its connection keeps the connection's rules. */
class LentObjectsTest {
  private static final String SCHEMA =
      """
      create table t (id text);
      create function rows_in_t() returns bigint language plpgsql
        as $$ begin return (select count(*) from t); end $$;
      create function counting() returns refcursor language plpgsql
        as $$ declare c refcursor; begin open c for select rows_in_t(); return c; end $$;
      """;
  private static final String ADD = "insert into t values (?)";

  @Test
  void noneLeadsToAConnectionThatCanCommit() {
    List<String> ways =
        List.of("array", "array as object", "called cursor", "cursor", "metadata", "new array");
    try (WriteRig rig = new WriteRig(SCHEMA)) {
      rig.start(
          (message, ctx) -> {
            ctx.writeOnCommit(ADD, message.payload());
            rows(ctx.connection(), message.payload()).getStatement().getConnection().commit();
          });
      rig.deliver(ways);

      assertThat(rig.query("select id from t")).isEmpty();
      assertThat(rig.deadLetters("reason"))
          .hasSameSizeAs(ways)
          .allMatch(reason -> reason.contains("may not call commit"));
    }
  }

  @Test
  void anArrayStillServesAsAnArgument() {
    try (WriteRig rig = new WriteRig("create table t (ids int[])")) {
      rig.start(
          (message, ctx) -> {
            Array ids = ctx.connection().createArrayOf("int4", new Integer[] {1, null});
            try (PreparedStatement insert =
                ctx.connection().prepareStatement("insert into t values (?), (?)")) {
              insert.setArray(1, ids);
              insert.setObject(2, ids);
              insert.execute();
            }
            ctx.writeOnCommit(ADD, ids);
          });
      rig.deliver("a");

      assertThat(rig.query("select ids from t")).hasSize(3).containsOnly("{1,NULL}");
    }
  }

  @Test
  void aCopyComesAfterTheWritesQueuedBeforeIt() {
    try (WriteRig rig = new WriteRig(SCHEMA)) {
      StringWriter copied = new StringWriter();
      rig.start(
          (message, ctx) -> {
            CopyManager given = ctx.connection().unwrap(PGConnection.class).getCopyAPI();
            CopyManager made = new CopyManager(ctx.connection().unwrap(BaseConnection.class));
            ctx.writeOnCommit("delete from t");
            given.copyIn("copy t from stdin", new StringReader("copied\n"));
            ctx.writeOnCommit(ADD, "queued");
            made.copyOut("copy (select id from t order by 1) to stdout", copied);
          });
      rig.deliver("a");

      assertThat(copied).hasToString("copied\nqueued\n");
      assertThat(rig.query("select id from t order by 1")).containsExactly("copied", "queued");
    }
  }

  @Test
  void aFetchComesAfterTheWritesQueuedBeforeIt() {
    try (WriteRig rig = new WriteRig(SCHEMA)) {
      rig.start(
          (message, ctx) -> {
            try (Statement statement = ctx.connection().createStatement()) {
              statement.setFetchSize(1);
              ResultSet row =
                  statement.executeQuery("select rows_in_t() from generate_series(1, 3)");
              while (row.next()) {
                ctx.writeOnCommit(ADD, row.getString(1));
              }
              row = first(ctx.connection(), "select counting() as c");
              ctx.writeOnCommit(ADD, "3");
              ResultSet cursor = (ResultSet) row.getObject("c");
              cursor.next();
              ctx.writeOnCommit(ADD, cursor.getString(1));
            }
          });
      rig.deliver("a");

      assertThat(rig.query("select id from t order by 1")).containsExactly("0", "1", "2", "3", "4");
    }
  }

  private static ResultSet rows(Connection connection, String way) throws SQLException {
    return switch (way) {
      case "array" -> first(connection, "select array[1]").getArray(1).getResultSet();
      case "array as object" ->
          ((Array) first(connection, "select array[1]").getObject(1)).getResultSet();
      case "new array" -> connection.createArrayOf("int4", new Integer[] {1}).getResultSet();
      case "cursor" -> (ResultSet) first(connection, "select counting()").getObject(1);
      case "metadata" -> connection.getMetaData().getSchemas();
      default -> {
        CallableStatement call = connection.prepareCall("{? = call counting()}");
        call.registerOutParameter(1, Types.REF_CURSOR);
        call.execute();
        yield call.getObject(1, ResultSet.class);
      }
    };
  }

  private static ResultSet first(Connection connection, String sql) throws SQLException {
    ResultSet row = connection.createStatement().executeQuery(sql);
    row.next();
    return row;
  }
}
