package dev.backstop.benchmarks.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.benchmarks.bench.contender.Contender;
import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import dev.backstop.benchmarks.bench.contender.Work;
import dev.backstop.testkit.LocalPostgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class LedgerDatabaseTest {
  private static final int ACCOUNTS = 3;
  private static final RunSpec.Source SOURCE = new RunSpec.Source("", "events", "group");
  private static final LocalPostgres POSTGRES = LocalPostgres.builder().start();

  @AfterAll
  static void stop() {
    POSTGRES.close();
  }

  @Test
  void aRunFailsIfACentMovedBetweenAccountsOrAnEventCameTwice() throws SQLException {
    Feed feed = new Feed(SOURCE, 5, 10);
    try (LedgerDatabase database = LedgerDatabase.create(POSTGRES)) {
      RunSpec spec = RunSpec.of(Contender.BACKSTOP_SHARED, Work.BALANCE, SOURCE, database.url());
      database.openAccounts(ACCOUNTS);
      for (int number = 5; number < 15; number++) {
        book(database, number);
      }
      assertThat(database.check(spec, feed)).isZero();

      database.execute("update account set cents = cents + id - 1");
      assertThatThrownBy(() -> database.check(spec, feed))
          .hasMessage("2 accounts have a wrong balance");

      book(database, 14);
      assertThatThrownBy(() -> database.check(spec, feed))
          .hasMessage("the ledger lacks 0 events and has 1 too many");
    }
  }

  @Test
  void megabytesPassTheDelayProxyWholeInBothDirections() throws Exception {
    String sent = "0123456789abcdefg".repeat(500_000);
    try (DelayProxy proxy = DelayProxy.start(POSTGRES.port(), Duration.ofMillis(1));
        Connection connection = DriverManager.getConnection(proxy.jdbcUrl(POSTGRES.jdbcUrl()));
        PreparedStatement echo = connection.prepareStatement("select ?::text")) {
      echo.setString(1, sent);
      try (ResultSet row = echo.executeQuery()) {
        row.next();
        assertThat(row.getString(1).equals(sent)).as("the text came back unchanged").isTrue();
      }
    }
  }

  private static void book(LedgerDatabase database, int number) throws SQLException {
    LedgerEvent event = LedgerEvent.parse(LedgerEvent.json(number, ACCOUNTS));
    database.execute(
        """
        insert into ledger (number, account, cents) values (%d, %d, %d);
        update account set cents = cents + %3$d where id = %2$d"""
            .formatted(number, event.account(), event.cents()));
  }
}
