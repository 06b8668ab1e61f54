package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.HandlerContext;
import dev.backstop.MessageHandler;
import dev.backstop.RetryPolicy;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Trap;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** G1 and G2 against handlers that misuse their transaction, and against failing groups. */
class TransactionTest {
  private interface Misuse {
    void on(Connection connection) throws SQLException;
  }

  private static final Map<String, Misuse> MISUSES =
      Map.of(
          "error", connection -> run(connection, "select 1 / 0"),
          "commit", Connection::commit,
          "rollback", Connection::rollback,
          "autocommit", connection -> connection.setAutoCommit(true),
          "sql", connection -> run(connection, "select 1; /* sly */ COMMIT"),
          "statement", connection -> connection.createStatement().getConnection().commit(),
          "unwrap", connection -> connection.unwrap(Connection.class).commit(),
          "bypass", connection -> ((Connection) connection.unwrap(PGConnection.class)).rollback());

  @Test
  void aHandlerThatSwallowsAnErrorOrEndsItsTransactionCommitsNothing() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      rig.send(List.copyOf(MISUSES.keySet()));

      rig.start(
          (message, ctx) -> {
            Rig.BOOKING.handle(message, ctx);
            try {
              MISUSES.get(message.payload()).on(ctx.connection());
            } catch (SQLException e) {
              // Swallowed on purpose.
            }
          });
      rig.awaitIdle();

      assertThat(rig.ledger()).isEmpty();
      assertThat(rig.stored("dead")).containsExactlyInAnyOrderElementsOf(MISUSES.keySet());
      assertThat(rig.query("select reason from backstop.message where payload = 'error'").get(0))
          .contains("went on after a failed statement", "division by zero");
    }
  }

  @Test
  void closingTheConnectionSavepointsAndJdbiAllWorkAndWritesKeepTheirOrder() {
    try (Rig rig = new Rig(Broker.SQS_FIFO)) {
      rig.send("a-0");
      AtomicReference<HandlerContext> leaked = new AtomicReference<>();
      AtomicReference<Connection> leakedConnection = new AtomicReference<>();

      rig.start(
          (message, ctx) -> {
            ctx.writeOnCommit(Rig.BOOK, "a-1");
            try (Connection connection = ctx.connection()) {
              Savepoint savepoint = connection.setSavepoint();
              assertThatThrownBy(() -> run(connection, "select 1 / 0"))
                  .isInstanceOf(SQLException.class);
              connection.rollback(savepoint);
              leakedConnection.set(connection);
            }
            Jdbi.create(ctx.connection())
                .useTransaction(
                    handle ->
                        handle.execute(
                            "insert into ledger (payload) select 'a-' || count(*) + 1 from ledger"));
            ctx.writeOnCommit(Rig.BOOK + "; -- the last", "a-3");
            leaked.set(ctx);
          });

      rig.awaitLedger("a-1", "a-2", "a-3");
      assertThatThrownBy(() -> leaked.get().writeOnCommit(Rig.BOOK, "late"))
          .hasMessageContaining("attempt is over");
      assertThatThrownBy(() -> run(leakedConnection.get(), "delete from ledger"))
          .hasMessageContaining("attempt is over");
    }
  }

  @Test
  void oneBadWriteInAGroupIsBlamedAloneAndNoHandlerRunsAgain() throws Exception {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      rig.execute("create table amount (cents int constraint positive check (cents > 0))");
      FaultProxy proxy = rig.proxy();
      AtomicInteger runs = new AtomicInteger();
      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    Rig.BOOKING.handle(message, ctx);
                    ctx.writeOnCommit(
                        "insert into amount values (?)",
                        message.payload().equals("k17-0") ? -1 : 1);
                    runs.incrementAndGet();
                  })
              .store(rig.storeBehind(proxy)));
      // While one commit is held up, all the others gather into one group.
      Trap first = proxy.holdBefore("insert into ledger");
      rig.send("first-0");
      first.awaitSprung();
      rig.send(Rig.payloads(100, 1));
      Rig.await(() -> assertThat(runs).hasValue(101));

      first.release();
      rig.awaitIdle();

      assertThat(runs).hasValue(101);
      assertThat(rig.ledger()).hasSize(100).doesNotHaveDuplicates().doesNotContain("k17-0");
      assertThat(rig.deadLetters()).containsExactly("k17-0 permanent 1");
      assertThat(rig.query("select summary from backstop.message"))
          .containsExactly("SQLSTATE 23514 on positive in insert into amount values (?)");
    }
  }

  @Test
  void aDeferredConstraintIsCheckedAtTheEndOfItsOwnMessage() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      rig.execute("create table parent (id text primary key)");
      rig.execute("create table child (id text references parent deferrable initially deferred)");
      rig.send("whole-1", "orphan-1");

      rig.start(
          (message, ctx) -> {
            ctx.writeOnCommit("insert into child values (?)", message.payload());
            if (message.payload().startsWith("whole")) {
              ctx.writeOnCommit("insert into parent values (?)", message.payload());
            }
          });
      rig.awaitIdle();

      assertThat(rig.query("select id from child")).containsExactly("whole-1");
      assertThat(rig.deadLetters()).containsExactly("orphan-1 unexpected 3");
    }
  }

  @Test
  void aQueuedStatementThatCouldDisturbItsGroupIsRefusedInTheHandler() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      List<String> statements =
          List.of(
              "commit",
              "select 1; select 2",
              "select 'open",
              "select ?",
              "set search_path = x",
              "select (1");
      rig.send(statements);

      rig.start((message, ctx) -> ctx.writeOnCommit(message.payload()));
      rig.awaitIdle();

      assertThat(rig.query("select reason from backstop.message"))
          .hasSameSizeAs(statements)
          .allMatch(reason -> reason.startsWith("IllegalArgumentException"));
    }
  }

  @Test
  void moreHandlersThanConnectionsAllFinishWithoutAFailure() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      List<String> payloads = Rig.payloads(100, 2);
      rig.send(payloads);

      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    Rig.BOOKING.handle(message, ctx);
                    ctx.connection();
                  })
              .store(rig.closing(PostgresStore.builder().url(rig.url).poolSize(3).build())));

      rig.awaitLedger(payloads);
      assertThat(rig.counted("retry")).isZero();
    }
  }

  @Test
  void groupsThatUpdateSharedRowsInAnyOrderLoseNothing() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      rig.execute("create table balance as select id, 0 as n from generate_series(0, 9) id");
      rig.send(Rig.payloads(1000, 2));
      MessageHandler<String> handler =
          (message, ctx) ->
              ctx.writeOnCommit(
                  "update balance set n = n + 1 where id = ?",
                  Math.floorMod(message.payload().hashCode(), 10));

      rig.start(handler);
      rig.awaitIdle();

      assertThat(rig.query("select sum(n) from balance")).containsExactly("2000");
      assertThat(rig.deadLetters()).isEmpty();
    }
  }

  @Test
  void writesThatAreSlowTogetherSpendAnAttemptAndAreNoOutage() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      rig.send("slow-1");

      rig.start(
          rig.consumer(
                  (message, ctx) ->
                      IntStream.range(0, 30)
                          .forEach(i -> ctx.writeOnCommit("select pg_sleep(0.5)")))
              .handlerTimeout(Duration.ofSeconds(1))
              .retry(
                  RetryPolicy.exponential(Duration.ofMillis(1), Duration.ofMillis(1))
                      .maxAttempts(1)));

      Rig.await(() -> assertThat(rig.deadLetters()).containsExactly("slow-1 transient 1"));
    }
  }

  private static void run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
