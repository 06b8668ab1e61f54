package dev.backstop.it.writes;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.backstop.Dependency;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.postgres.PostgresStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An error of a server that answers is somebody's failure, and never an outage. */
class ServerErrorsTest {
  private static final String FAIL =
      """
      create function fail(state text) returns void language plpgsql as
        $$ begin raise 'failed' using errcode = state; end $$""";

  @ParameterizedTest
  @CsvSource({"false, false", "true, false", "true, true"})
  void aStatementThatTheServerRefusesSpendsItsMessagesAttempts(
      boolean onConnection, boolean applicationPool) {
    List<String> statements =
        List.of(
            "select count(*) from (select from generate_series(1, 1000000) n order by -n) sorted",
            "select count(*) from pg_class for update", // 0A000, on which HikariCP hangs up
            "select fail('08001')", // as from dblink or a foreign table
            "select fail('53200')",
            "select fail('57P01')");
    try (WriteRig rig = new WriteRig(FAIL).defaultTo("temp_file_limit", "64kB")) {
      if (applicationPool) {
        HikariDataSource pool = rig.closing(new HikariDataSource());
        pool.setJdbcUrl(rig.storeUrl());
        rig.store(PostgresStore.builder().dataSource(pool));
      }
      rig.start(
          (message, ctx) -> {
            if (onConnection) {
              WriteRig.query(ctx.connection(), message.payload());
            } else {
              ctx.writeOnCommit(message.payload());
            }
          });
      rig.deliver(statements);

      assertThat(rig.deadLetters("attempts")).hasSameSizeAs(statements).containsOnly("1");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "set transaction read only",
        "set local transaction_read_only = on",
        "select set_config('transaction_read_only', 'true', true)"
      })
  void aHandlerThatMakesItsTransactionReadOnlyIsNotTakenForAFailover(String sql) {
    try (WriteRig rig = new WriteRig(FAIL)) {
      rig.start((message, ctx) -> WriteRig.query(ctx.connection(), sql));
      rig.deliver("a");

      assertThat(rig.deadLetters("reason")).singleElement().asString().contains("read-only");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"LATIN1", "SQL_ASCII"})
  void aReasonIsStoredWhateverTheDatabasesEncoding(String encoding) throws SQLException {
    try (WriteRig rig = new WriteRig(databaseIn(encoding), FAIL)) {
      rig.start(
          (message, ctx) -> {
            throw switch (message.payload()) {
              case "euro" -> new PermanentException("5 € short");
              case "long" -> new PermanentException("x".repeat(3000));
              default -> new TransientException("x" + "€".repeat(300));
            };
          },
          consumer -> consumer.retry(WriteRig.attempts(2)));
      rig.deliver("euro", "long", "retried");

      assertThat(rig.deadLetters("attempts")).containsExactly("1", "1", "2");
      assertThat(rig.deadLetters("reason, history").get(0)).startsWith("5 \\u20ac short");
    }
  }

  @Test
  void aStepWhoseNameTheDatabaseCannotHoldIsADeadLetterAndNeverRuns() throws SQLException {
    try (WriteRig rig = new WriteRig(databaseIn("LATIN1"), FAIL)) {
      Dependency bank = Dependency.builder("bank").build();
      AtomicBoolean called = new AtomicBoolean();
      rig.start((message, ctx) -> ctx.runAtMostOnce(bank, "pay €", key -> called.set(true)));
      rig.deliver("a");

      assertThat(rig.deadLetters("reason")).singleElement().asString().contains("name it in ASCII");
      assertThat(called).isFalse();
    }
  }

  @Test
  void aDeferredCheckThatIsTooSlowSpendsAnAttempt() {
    try (WriteRig rig =
        new WriteRig(
            """
            create table t (id text);
            create function slow() returns trigger language plpgsql as
              $$ begin if pg_sleep(600) is null then return null; end if; return null; end $$;
            create constraint trigger slow after insert on t initially deferred
              for each row execute function slow()""")) {
      rig.start(
          (message, ctx) -> {
            ctx.writeOnCommit("select set_config('statement_timeout', '200ms', true)");
            ctx.writeOnCommit("insert into t values ('a')");
          });
      rig.deliver("a");

      assertThat(rig.deadLetters("kind, attempts")).containsExactly("transient 1");
    }
  }

  @Test
  void failedMessagesAreStoredWhenTheDriverSendsTextUntyped() {
    try (WriteRig rig = new WriteRig(FAIL)) {
      rig.store(PostgresStore.builder().url(rig.storeUrl() + "&stringtype=unspecified"));
      rig.start(
          (message, ctx) -> ctx.writeOnCommit("select fail('XX000')"),
          consumer -> consumer.retry(WriteRig.attempts(2)));
      rig.deliver("a");

      assertThat(rig.deadLetters("kind, attempts")).containsExactly("unexpected 2");
    }
  }

  @Test
  void anErrorInBackstopsOwnStatementIsNamedAsSuch() {
    try (WriteRig rig = new WriteRig(FAIL)) {
      rig.start((message, ctx) -> {});
      rig.execute("alter table backstop.instance rename to hidden");

      Rig.await(
          () ->
              assertThat(rig.consumer().health().toString())
                  .contains("refuses a statement of Backstop's own", "42P01")
                  .doesNotContain("unavailable"));
    }
  }

  private static String databaseIn(String encoding) throws SQLException {
    String url = Servers.createDatabase();
    String name = url.replaceFirst(".*/(\\w+)\\?.*", "$1");
    Servers.dropDatabase(url);
    try (Connection server = DriverManager.getConnection(url.replace(name, "postgres"))) {
      WriteRig.query(
          server,
          "create database %s template template0 encoding '%s' locale 'C'"
              .formatted(name, encoding));
    }
    return url;
  }
}
