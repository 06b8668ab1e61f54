package dev.backstop.it.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.postgres.PostgresStore;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.postgresql.jdbc.PgConnection;

/** Queued writes take effect in the order in which the handler asked for them. */
class WriteOrderTest {
  private static final String NOTES = "create table note (n serial, text text check (text <> ''))";
  private static final String NOTE = "insert into note (text) values (?)";

  @Test
  void eachInsertSeesTheOneBeforeItThoughTheDriverRewritesBatches() throws Exception {
    try (WriteRig rig = new WriteRig("create table t (cents int, balance int)")) {
      rig.store(PostgresStore.builder().url(rig.storeUrl() + "&reWriteBatchedInserts=true"));
      rig.start(
          (message, ctx) ->
              ctx.writeOnCommit(
                  "insert into t values (?, ? + (select coalesce(sum(cents), 0) from t))", 10, 10));
      rig.deliverAsOneGroup(WriteRig.numbers(8));

      assertThat(rig.query("select balance from t order by 1"))
          .containsExactly("10", "20", "30", "40", "50", "60", "70", "80");
    }
  }

  @Test
  void aChangeThroughAResultSetComesAfterTheWritesQueuedBeforeIt() {
    try (WriteRig rig =
        new WriteRig("create table t (id int primary key, text text); insert into t values (1)")) {
      rig.start(
          (message, ctx) -> {
            try (Statement statement =
                    ctx.connection()
                        .createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE);
                ResultSet row = statement.executeQuery("select * from t")) {
              row.next();
              ctx.writeOnCommit("update t set text = 'first'");
              row.updateString("text", "second");
              row.updateRow();
            }
          });
      rig.deliver("a");

      assertThat(rig.query("select text from t")).containsExactly("second");
    }
  }

  @Test
  void aResultSetDoesNotLeadToAConnectionThatCanCommit() {
    try (WriteRig rig = new WriteRig("create table t (id int)")) {
      rig.start(
          (message, ctx) -> {
            try (Statement statement = ctx.connection().createStatement();
                ResultSet row = statement.executeQuery("insert into t values (1) returning id")) {
              row.getStatement().getConnection().commit();
            }
          });
      rig.deliver("a");

      assertThat(rig.dead()).containsExactly("a");
      assertThat(rig.query("select from t")).isEmpty();
    }
  }

  @Test
  void aHandlerThatCommittedThroughTheDriverIsNotRunAgain() {
    try (WriteRig rig = new WriteRig("create table t (id int)")) {
      rig.start(
          (message, ctx) -> {
            WriteRig.query(ctx.connection(), "insert into t values (1)");
            ctx.connection().unwrap(PgConnection.class).commit();
          },
          consumer -> consumer.retry(WriteRig.attempts(5)));
      rig.deliver("a");

      assertThat(rig.deadLetters("kind")).containsExactly("permanent");
      assertThat(rig.query("select from t")).hasSize(1);
    }
  }

  @Test
  void aQueuedSelectRunsToItsEndWhateverTheFetchSize() {
    try (WriteRig rig = new WriteRig("create sequence calls")) {
      rig.store(PostgresStore.builder().url(rig.storeUrl() + "&defaultRowFetchSize=2"));
      rig.start(
          (message, ctx) ->
              ctx.writeOnCommit("select nextval('calls') from generate_series(1, 9)"));
      rig.deliver("a");

      assertThat(rig.query("select last_value from calls")).containsExactly("9");
    }
  }

  @Test
  void aSavepointUndoesTheWritesQueuedAfterItAndNoneBefore() {
    try (WriteRig rig = new WriteRig(NOTES)) {
      rig.start(
          (message, ctx) -> {
            Connection connection = ctx.connection();
            ctx.writeOnCommit(NOTE, "before");
            Savepoint savepoint = connection.setSavepoint();
            ctx.connection();
            ctx.writeOnCommit(NOTE, "undone");
            connection.rollback(savepoint);

            ctx.writeOnCommit(NOTE, "before SQL's");
            WriteRig.query(connection, "savepoint mine");
            try {
              WriteRig.query(connection, "select 1 / 0");
            } catch (SQLException e) {
              ctx.writeOnCommit(NOTE, "undone too");
              WriteRig.query(connection, "rollback to mine");
            }

            ctx.writeOnCommit(NOTE, "after");
            WriteRig.query(connection, "insert into note (text) select count(*) from note");
          });
      rig.deliver("a");

      assertThat(rig.query("select text from note order by n"))
          .containsExactly("before", "before SQL's", "after", "3");
    }
  }

  @Test
  void aQueuedWriteThatFailsCannotBeCaught() {
    try (WriteRig rig = new WriteRig(NOTES)) {
      rig.start(
          (message, ctx) -> {
            Connection connection = ctx.connection();
            Savepoint savepoint = connection.setSavepoint();
            ctx.writeOnCommit(NOTE, "");
            try {
              WriteRig.query(connection, "select 1");
            } catch (SQLException | RuntimeException e) {
              connection.rollback(savepoint);
            }
          });
      rig.deliver(List.of("a"));

      assertThat(rig.deadLetters("kind, summary"))
          .containsExactly("permanent SQLSTATE 23514 on note_text_check in " + NOTE);
    }
  }
}
