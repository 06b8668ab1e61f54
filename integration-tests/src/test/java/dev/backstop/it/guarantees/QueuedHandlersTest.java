package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.postgres.PostgresStore;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

/** Handlers that queue for a connection get it from each other, and must not be able to tell. */
class QueuedHandlersTest {
  @Test
  void eachGetsAFreshTransactionThatSeesItsKeysPast() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      rig.execute(
          """
          do $$ begin
            execute format('alter database %I set default_transaction_isolation = ''repeatable read''', current_database());
          end $$""");
      PostgresStore small = rig.closing(PostgresStore.builder().url(rig.url).poolSize(4).build());
      Queue<String> surprises = new ConcurrentLinkedQueue<>();
      List<String> payloads = Rig.payloads(6, 50);
      rig.send(payloads);

      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    String[] keyAndPlace = message.payload().split("-");
                    String found = inspect(ctx.connection(), keyAndPlace[0]);
                    if (!found.equals(keyAndPlace[1] + " 2s clean")) {
                      surprises.add(message.payload() + " found " + found);
                    }
                    ctx.writeOnCommit(Rig.BOOK, message.payload());
                    if (keyAndPlace[1].equals("40") && ctx.attempt() == 1) {
                      ctx.connection();
                      throw new TransientException("rolled back");
                    }
                  })
              .store(small));

      rig.awaitIdle();
      rig.awaitLedger(payloads);
      assertThat(surprises).isEmpty();
      Rig.await(
          () ->
              assertThat(
                      rig.query(
                          "select pid from pg_stat_activity where datname = current_database() and state = 'idle in transaction'"))
                  .isEmpty());
    }
  }

  /** Gives the key's bookings, the lock timeout and any mark left earlier; then leaves one. */
  private static String inspect(Connection connection, String key) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery(
                """
                select concat_ws(' ', count(*), current_setting('lock_timeout'),
                                 coalesce(nullif(current_setting('test.mark', true), ''), 'clean')),
                       set_config('test.mark', 'marked', true)
                from ledger where payload like '%s-%%'"""
                    .formatted(key))) {
      row.next();
      return row.getString(1);
    }
  }
}
