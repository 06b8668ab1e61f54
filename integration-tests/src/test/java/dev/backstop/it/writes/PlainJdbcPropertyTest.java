package dev.backstop.it.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.it.writes.Scenario.Database;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/**
 * Generated handlers must leave the same rows and the same dead letters through group commit,
 * through {@code ctx.connection()}, through shared transactions and through plain JDBC, one
 * transaction for each message.
 *
 * <p>{@code -Dwrites.seed=N} gives the first seed, and {@code -Dwrites.count=N} sets how many
 * scenarios it has.
 */
class PlainJdbcPropertyTest {
  private static final long SEED = Long.getLong("writes.seed", 1);
  private static final int COUNT = Integer.getInteger("writes.count", 9);

  private record Run(Scenario scenario, boolean onConnection) {}

  private final AtomicReference<Run> run = new AtomicReference<>();

  @Test
  void queuedWritesAndTheConnectionAgreeWithPlainJdbc() throws Exception {
    System.out.printf("PlainJdbcPropertyTest: -Dwrites.seed=%d -Dwrites.count=%d%n", SEED, COUNT);
    try (WriteRig rig = new WriteRig(Scenario.TYPES)) {
      rig.start(this::handle);
      for (long seed = SEED; seed < SEED + COUNT; seed++) {
        Scenario scenario = new Scenario(seed);
        List<String> messages = WriteRig.numbers(scenario.messages());

        rig.execute(scenario.schema());
        Map<String, List<String>> expected = outcome(rig, plainJdbc(rig, scenario));

        run.set(new Run(scenario, false));
        rig.deliverAsOneGroup(messages);
        assertAgrees(rig, expected, "writeOnCommit", scenario);

        run.set(new Run(scenario, true));
        rig.deliver(messages);
        assertAgrees(rig, expected, "connection()", scenario);
      }
    }
  }

  @Test
  void sharedTransactionsAgreeWithPlainJdbc() throws Exception {
    MeterRegistry meters = new SimpleMeterRegistry();
    double most = 0;
    try (WriteRig rig = new WriteRig(Scenario.TYPES)) {
      for (long seed = SEED; seed < SEED + COUNT; seed++) {
        Scenario scenario = new Scenario(seed);
        rig.execute(scenario.schema());
        Map<String, List<String>> expected = outcome(rig, plainJdbc(rig, scenario));
        for (boolean onConnection : List.of(false, true)) {
          run.set(new Run(scenario, onConnection));
          // A new consumer, which has not given up sharing over the last one's failures.
          rig.start(
              this::handle, builder -> builder.messagesPerTransaction(50).meterRegistry(meters));
          rig.deliver(WriteRig.numbers(scenario.messages()));
          most = Math.max(most, meters.get("backstop.transaction.size").summary().max());
          rig.consumer().close();
          meters.clear();
          assertAgrees(rig, expected, "shared transactions", scenario);
        }
      }
    }
    assertThat(most).isGreaterThan(1);
  }

  private void handle(Message<String> message, HandlerContext ctx) throws SQLException {
    boolean onConnection = run.get().onConnection();
    if (onConnection) {
      ctx.connection();
    }
    run.get().scenario().handle(Integer.parseInt(message.payload()), through(ctx, onConnection));
  }

  private static void assertAgrees(
      WriteRig rig, Map<String, List<String>> expected, String way, Scenario scenario) {
    List<String> reasons = rig.deadLetters("encode(payload, 'escape'), reason");
    Map<String, List<String>> actual = outcome(rig, rig.dead());
    rig.execute("delete from backstop.message; delete from backstop.key");
    expected.forEach(
        (table, rows) ->
            assertThat(actual.get(table))
                .as(
                    "%s through %s with -Dwrites.seed=%d -Dwrites.count=1%n%s%nDead letters: %s",
                    table, way, scenario.seed, scenario, reasons)
                .containsExactlyElementsOf(rows));
  }

  /** Gives the messages that failed. */
  private static List<String> plainJdbc(WriteRig rig, Scenario scenario) throws SQLException {
    List<String> failed = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(rig.url)) {
      connection.setAutoCommit(false);
      for (int id = 0; id < scenario.messages(); id++) {
        try {
          scenario.handle(id, plain(connection));
          connection.commit();
        } catch (SQLException | IllegalStateException e) {
          connection.rollback();
          failed.add(Integer.toString(id));
        }
        WriteRig.query(connection, "reset all");
        connection.commit();
      }
    }
    return failed;
  }

  /** Reads every table, and empties it for the next way. */
  private static Map<String, List<String>> outcome(WriteRig rig, List<String> dead) {
    Map<String, List<String>> outcome = new TreeMap<>();
    outcome.put("dead letters", List.copyOf(new TreeSet<>(dead)));
    try (Connection connection = DriverManager.getConnection(rig.url)) {
      for (String table : Scenario.TABLES) {
        outcome.put(
            "table " + table,
            WriteRig.query(connection, "select t::text from %s t order by 1".formatted(table)));
      }
      WriteRig.query(connection, "truncate " + String.join(", ", Scenario.TABLES));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return outcome;
  }

  private static Database plain(Connection connection) {
    return new Database() {
      @Override
      public Connection connection() {
        return connection;
      }

      @Override
      public void write(boolean preferQueue, String sql, Object... args) throws SQLException {
        Scenario.execute(connection, sql, args);
      }
    };
  }

  /** On its connection, a handler mixes its own statements with queued ones. */
  private static Database through(HandlerContext ctx, boolean onConnection) {
    return new Database() {
      private Connection connection;

      @Override
      public Connection connection() throws SQLException {
        // Kept, since asking the context again would run the queued writes.
        if (connection == null) {
          connection = ctx.connection();
        }
        return connection;
      }

      @Override
      public void write(boolean preferQueue, String sql, Object... args) throws SQLException {
        if (preferQueue || !onConnection) {
          ctx.writeOnCommit(sql, args);
        } else {
          Scenario.execute(connection(), sql, args);
        }
      }
    };
  }
}
