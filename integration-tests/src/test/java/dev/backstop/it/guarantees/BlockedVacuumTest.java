package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.testkit.LocalPostgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Someone's open transaction keeps every row that is deleted meanwhile in the indexes. */
@Tag("lengthy")
class BlockedVacuumTest {
  private static final int DEAD_ROWS = 60_000;
  private static final int ATTEMPTS = 60;
  private static final Duration DELAY = Duration.ofMillis(1);

  @Test
  void theConsumerNamesTheTransactionAndStepsOverTheDeadRows() throws SQLException {
    // A server of its own, since other tests' transactions would hold vacuum back too.
    try (LocalPostgres postgres = LocalPostgres.start();
        Rig rig = new Rig(Broker.KAFKA, postgres.createDatabase())) {
      BackstopConsumer consumer =
          rig.start(
              rig.consumer(
                      (message, ctx) -> {
                        if (message.payload().equals("b-slow") && ctx.attempt() == 1) {
                          throw new TransientException("later", Duration.ofHours(1));
                        } else if (message.payload().equals("a-1") && ctx.attempt() < ATTEMPTS) {
                          throw new TransientException("again");
                        }
                        Rig.BOOKING.handle(message, ctx);
                      })
                  .breakerWindow(0)
                  .retry(RetryPolicy.exponential(DELAY, DELAY).maxAttempts(ATTEMPTS)));
      Connection open = rig.closing(DriverManager.getConnection(rig.url));
      int pid = begin(open);
      rig.execute(
          """
          insert into backstop.key (hash, consumer_id, due_at)
          select gen_random_uuid(), 1, now() - interval '1 minute' from generate_series(1, %d);
          delete from backstop.key"""
              .formatted(DEAD_ROWS));

      Rig.await(() -> assertThat(consumer.health().detail()).contains("vacuum", "process " + pid));
      assertThat(consumer.health().ready()).isTrue();
      assertThat(rig.meters.get("backstop.slowed").tag("reason", "vacuum-blocked").gauge().value())
          .isOne();
      assertThat(rig.meters.get("backstop.vacuum.blocked").timeGauge().value()).isPositive();
      Rig.await(
          () ->
              assertThat(rig.store.triage().status().get(0).instances().get(0).slowedBecause())
                  .anyMatch(words -> words.contains("process " + pid)));

      long scans = dueIndex(rig, "idx_scan");
      long entries = dueIndex(rig, "idx_tup_read");
      rig.send("a-1", "a-2", "b-slow");
      rig.awaitLedger("a-1", "a-2");
      Rig.await(() -> assertThat(dueIndex(rig, "idx_scan") - scans).isGreaterThan(2 * ATTEMPTS));
      assertThat((dueIndex(rig, "idx_tup_read") - entries) / (dueIndex(rig, "idx_scan") - scans))
          .isLessThan(DEAD_ROWS / 3);

      // An instance of the first release makes a key due as of when its message was.
      rig.execute(
          "update backstop.message set due_at = now(); update backstop.key set due_at = now() - interval '1 hour'");
      rig.awaitLedger("a-1", "a-2", "b-slow");

      open.close();
      Rig.await(() -> assertThat(consumer.health().detail()).isEmpty());
    }
  }

  private static int begin(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    try (ResultSet row = connection.createStatement().executeQuery("select pg_backend_pid()")) {
      row.next();
      return row.getInt(1);
    }
  }

  private static long dueIndex(Rig rig, String count) {
    return Long.parseLong(
        rig.query(
                "select %s from pg_stat_user_indexes where indexrelname = 'key_by_due'"
                    .formatted(count))
            .get(0));
  }
}
