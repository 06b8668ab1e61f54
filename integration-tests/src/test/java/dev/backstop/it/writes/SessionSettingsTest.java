package dev.backstop.it.writes;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.backstop.MessageHandler;
import dev.backstop.postgres.PostgresStore;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A setting holds for the message that made it, and for nobody else. */
class SessionSettingsTest {
  // Once a connection has known a custom setting, PostgreSQL gives it as empty instead of null.
  private static final String SETTINGS =
      """
      concat_ws('|', nullif(current_setting('app.actor', true), ''),
        nullif(current_setting('app.pool', true), ''),
        current_setting('search_path'), current_setting('timezone'), current_user,
        current_setting('lock_timeout') = '7s', current_setting('default_transaction_read_only'))""";
  private static final String TABLES =
      """
      create schema other;
      create table seen (id text, settings text, tx xid8 default pg_current_xact_id());
      grant all on seen to public;
      """;
  private static final String FUNCTIONS =
      """
      create table login (actor text);
      create function log_in() returns trigger language plpgsql as $$ begin
        perform set_config('app.actor', new.actor, false);
        -- whatever the reader's own zone is
        set local time zone 'Pacific/Fiji';
        return null;
      end $$;
      create trigger log_in after insert on login for each row execute function log_in();
      create function configure(name text, local boolean) returns text language sql
        as $$ select set_config('app.' || name, 'computed', local) $$;
      """;
  private static final List<String> STATEMENTS =
      List.of(
          "select set_config('app.actor', 'ann', true)",
          "select set_config('app.actor', 'bob', false), set_config('app.pool', 'mine', false)",
          "select pg_catalog.SET_CONFIG('search_path', 'other', false)",
          "select set_config('lock_timeout', '7s', false)",
          "select set_config('role', 'pg_monitor', true)");
  private static final List<String> CALLS =
      List.of("insert into login values ('cy')", "select configure('actor', false)");
  private static final List<String> COMMANDS =
      List.of(
          "set search_path = other",
          "set /* ours */ search_path = other",
          "SET SESSION TIME ZONE 'Pacific/Fiji'",
          "select 1; set \"app\".actor to 'di'",
          "set role pg_monitor",
          "set session authorization pg_monitor",
          "set lock_timeout = '7s'",
          "set session characteristics as transaction read only",
          "do $$ begin set app.actor = 'ed'; end $$",
          "setSchema");
  private static final String LOOK = "insert into public.seen select ?, " + SETTINGS;

  @Test
  void inAGroupNoMessageSeesTheSettingsOfAnother() throws Exception {
    try (WriteRig rig = new WriteRig(TABLES + FUNCTIONS)) {
      rig.start(changing(false));
      List<String> shareable = new ArrayList<>(STATEMENTS);
      shareable.add(CALLS.get(0));
      rig.deliverAsOneGroup(eachThenALook(shareable));
      assertThat(rig.query("select distinct tx::text from seen")).hasSize(1);
      rig.deliverAsOneGroup(eachThenALook(CALLS));

      assertOnlyTheirOwnMessagesSawThem(rig);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aConnectionIsPassedOnWithoutItsHandlersSettings(boolean functions) {
    try (WriteRig rig = new WriteRig(TABLES + (functions ? FUNCTIONS : ""))) {
      rig.store(PostgresStore.builder().url(rig.storeUrl()).poolSize(3));
      rig.start(changing(true), consumer -> consumer.concurrency(4));
      rig.deliver(eachThenALook(functions ? CALLS : COMMANDS));
      rig.deliver(eachThenALook(STATEMENTS));

      assertOnlyTheirOwnMessagesSawThem(rig);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theApplicationGetsItsConnectionsBackAsItHadPreparedThem(boolean onConnection)
      throws Exception {
    try (WriteRig rig = new WriteRig(TABLES + FUNCTIONS)) {
      HikariDataSource pool = rig.closing(new HikariDataSource());
      pool.setJdbcUrl(rig.storeUrl());
      pool.setMaximumPoolSize(3);
      pool.setConnectionInitSql(
          "set app.pool = 'ours'; set search_path = public, other; set lock_timeout = '9s'");
      List<String> prepared = settingsIn(pool);
      rig.store(PostgresStore.builder().dataSource(pool)).start(changing(onConnection));

      rig.deliver(eachThenALook(CALLS));
      rig.deliverAsOneGroup(eachThenALook(STATEMENTS));
      rig.deliver(eachThenALook(onConnection ? COMMANDS : List.of()));
      rig.consumer().close();

      assertOnlyTheirOwnMessagesSawThem(rig);
      assertThat(rig.query("select settings from seen where id = 'look'").get(0)).contains("ours");
      assertThat(settingsIn(pool)).isEqualTo(prepared);
    }
  }

  @Test
  void aQueuedResetOfEverySettingDoesNotUndoHowTheApplicationPreparedItsPool() throws Exception {
    try (WriteRig rig =
        new WriteRig(
            TABLES
                + "create function tidy() returns void language plpgsql as 'begin reset all; end'")) {
      HikariDataSource pool = rig.closing(new HikariDataSource());
      pool.setJdbcUrl(rig.storeUrl());
      pool.setMaximumPoolSize(3);
      pool.setConnectionInitSql("set app.pool = 'ours'");
      List<String> prepared = settingsIn(pool);
      rig.store(PostgresStore.builder().dataSource(pool)).start(changing(false));

      rig.deliverAsOneGroup(eachThenALook(List.of("select tidy()")));
      rig.consumer().close();

      assertThat(rig.query("select settings from seen where id = 'look'"))
          .hasSize(2)
          .allMatch(settings -> settings.contains("ours"));
      assertThat(settingsIn(pool)).isEqualTo(prepared);
    }
  }

  @Test
  void aLocalChangeDoesNotHideWhatALastingOneReplaces() {
    try (WriteRig rig = new WriteRig(TABLES)) {
      rig.store(PostgresStore.builder().url(rig.storeUrl()).poolSize(3));
      rig.start(
          (message, ctx) -> {
            ctx.writeOnCommit(LOOK, "look");
            WriteRig.query(ctx.connection(), "set local app.actor = 'ann'");
            WriteRig.query(ctx.connection(), "set app.actor = 'bob'");
          });
      rig.deliver(WriteRig.numbers(6));

      assertThat(rig.query("select settings from seen"))
          .hasSize(6)
          .noneMatch(settings -> settings.contains("ann") || settings.contains("bob"));
    }
  }

  @Test
  void theDriversOwnSettingsDoNotReachTheNextHandler() {
    try (WriteRig rig = new WriteRig(TABLES)) {
      Queue<String> found = new ConcurrentLinkedQueue<>();
      rig.store(PostgresStore.builder().url(rig.storeUrl()).poolSize(3));
      rig.start(
          (message, ctx) -> {
            Connection connection = ctx.connection();
            found.add(
                connection.getNetworkTimeout()
                    + " "
                    + connection.getHoldability()
                    + connection.getTypeMap());
            connection.setNetworkTimeout(Runnable::run, 60_000);
            connection.setHoldability(ResultSet.HOLD_CURSORS_OVER_COMMIT);
            connection.setTypeMap(Map.of("point", String.class));
          },
          consumer -> consumer.concurrency(4));
      rig.deliver(WriteRig.numbers(20));

      assertThat(found).hasSize(20).containsOnly("0 " + ResultSet.CLOSE_CURSORS_AT_COMMIT + "{}");
    }
  }

  @Test
  void aDeferredTriggerStillSeesItsMessagesSettings() throws Exception {
    for (boolean onConnection : List.of(false, true)) {
      try (WriteRig rig =
          new WriteRig(
              """
              create table t (id text);
              create table audit (id text, actor text);
              create function audit() returns trigger language plpgsql as
                $$ begin insert into audit values (new.id, current_setting('app.actor')); return null; end $$;
              create constraint trigger audit after insert on t initially deferred
                for each row execute function audit()""")) {
        rig.start(
            (message, ctx) -> {
              if (onConnection) {
                ctx.connection();
              }
              ctx.writeOnCommit("insert into t values (?)", message.payload());
              ctx.writeOnCommit("select set_config('app.actor', ?, false)", message.payload());
            });
        rig.deliverAsOneGroup(List.of("a", "b"));

        assertThat(rig.query("select * from audit order by 1")).containsExactly("a a", "b b");
      }
    }
  }

  /** A payload is a statement that changes a setting, or {@code look}. */
  private static MessageHandler<String> changing(boolean onConnection) {
    return (message, ctx) -> {
      String sql = message.payload();
      if (sql.equals("setSchema")) {
        ctx.connection().setSchema("other");
      } else if (onConnection) {
        WriteRig.query(ctx.connection(), sql.equals("look") ? "select" : sql);
      } else if (!sql.equals("look")) {
        ctx.writeOnCommit(sql);
      }
      ctx.writeOnCommit(LOOK, sql);
    };
  }

  private static List<String> eachThenALook(List<String> statements) {
    return statements.stream().flatMap(sql -> List.of("look", sql, "look").stream()).toList();
  }

  private static void assertOnlyTheirOwnMessagesSawThem(WriteRig rig) {
    assertThat(rig.deadLetters("reason")).isEmpty();
    List<String> usual = rig.query("select distinct settings from seen where id = 'look'");
    assertThat(usual).hasSize(1);
    assertThat(rig.query("select settings from seen where id <> 'look'"))
        .isNotEmpty()
        .doesNotContainAnyElementsOf(usual);
  }

  private static List<String> settingsIn(HikariDataSource pool) throws SQLException {
    String sql = "select current_setting('lock_timeout'), " + SETTINGS;
    try (Connection first = pool.getConnection();
        Connection second = pool.getConnection();
        Connection third = pool.getConnection()) {
      List<String> found = new ArrayList<>();
      for (Connection connection : List.of(first, second, third)) {
        found.addAll(WriteRig.query(connection, sql));
      }
      return found;
    }
  }
}
