package dev.backstop.it.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.it.support.Rig;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backstop's time limits and a database's own do not change what a handler's SQL does. */
class TimeLimitsTest {
  private static final String ACCOUNTS =
      """
      create table account (id int primary key, cents int);
      insert into account values (1, 0);
      create function credit() returns void language plpgsql as $$ begin
        update account set cents = cents + 1;
      exception when others then
        raise warning 'not credited';
      end $$;
      """;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFunctionThatCatchesEveryErrorIsNotGivenALockTimeoutToSwallow(boolean onConnection)
      throws Exception {
    try (WriteRig rig = new WriteRig(ACCOUNTS);
        Connection holder = DriverManager.getConnection(rig.url)) {
      // At a higher level it would catch a serialization failure, as it does in plain JDBC.
      rig.defaultTo("default_transaction_isolation", "read committed");
      holder.setAutoCommit(false);
      WriteRig.query(holder, "update account set cents = cents + 10");
      rig.start(
          (message, ctx) -> {
            ctx.writeOnCommit("select credit()");
            if (onConnection) {
              WriteRig.query(ctx.connection(), "select 1");
            }
          },
          consumer -> consumer.retry(WriteRig.attempts(5)));
      rig.hand(List.of("credit"));
      // Either it has waited past Backstop's own limit, or it has given up and committed.
      Rig.await(
          () ->
              assertThat(
                      rig.query(
                          """
                          select from pg_stat_activity
                          where datname = current_database() and wait_event_type = 'Lock'
                            and query_start < now() - interval '3 seconds'
                          union all select from backstop.inbox"""))
                  .isNotEmpty());
      holder.commit();
      rig.awaitIdle();

      assertThat(rig.query("select cents from account")).containsExactly("11");
    }
  }

  @Test
  void aHandlerThatOutlastsTheDatabasesIdleLimitSpendsItsAttempts() {
    try (WriteRig rig = new WriteRig(ACCOUNTS)) {
      rig.defaultTo("idle_in_transaction_session_timeout", "500ms");
      rig.start(
          (message, ctx) -> {
            String pid = WriteRig.query(ctx.connection(), "select pg_backend_pid()").get(0);
            Rig.await(
                () ->
                    assertThat(rig.query("select from pg_stat_activity where pid = " + pid))
                        .isEmpty());
            WriteRig.query(ctx.connection(), "select credit()");
          });
      rig.deliver("slow");

      assertThat(rig.deadLetters("kind")).containsExactly("transient");
    }
  }
}
