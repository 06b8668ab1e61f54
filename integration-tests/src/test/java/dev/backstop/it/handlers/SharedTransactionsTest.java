package dev.backstop.it.handlers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.MessageHandler;
import dev.backstop.Origin;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.ManualSource;
import dev.backstop.it.support.Rig;
import dev.backstop.spi.HandFedSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ordinary handlers that run one after another in one transaction. */
class SharedTransactionsTest {
  private final ManualSource source = new UnhurriedSource();
  private final List<String> runs = new CopyOnWriteArrayList<>();
  private Rig rig;

  @AfterEach
  void close() {
    rig.close();
  }

  @ParameterizedTest
  @EnumSource
  void twoInstancesKeepBalancesExactThroughCopiesAndFailures(Broker broker) {
    open(broker);
    rig.execute(
        "create table account as select 'k' || n as id, 0 as cents from generate_series(0, 9) n");
    List<String> payloads = Rig.payloads(10, 20);
    rig.send(payloads);
    rig.send(payloads.subList(0, 30));
    MessageHandler<String> handler =
        (message, ctx) -> {
          String key = Rig.keyOf(message.payload());
          String cents =
              query(ctx, "select cents from account where id = '%s' for update".formatted(key));
          ctx.writeOnCommit(
              "update account set cents = ? where id = ?", Integer.parseInt(cents) + 1, key);
          Rig.BOOKING.handle(message, ctx);
          if (ctx.attempt() == 1 && message.payload().matches("k[0-2]-7")) {
            throw new TransientException("not yet");
          }
        };
    rig.start(rig.consumer(handler).messagesPerTransaction(50));
    rig.start(rig.consumer(handler).messagesPerTransaction(7));

    rig.awaitIdle();

    rig.awaitLedger(payloads);
    assertThat(rig.query("select cents from account")).containsOnly("20");
    assertThat(rig.deadLetters()).isEmpty();
    assertThat(transactions()).isLessThan(payloads.size());
  }

  @Test
  void severalMessagesOfOneKeyShareATransactionAndSeeEachOthersWrites() {
    start(
        (message, ctx) ->
            ctx.writeOnCommit(Rig.BOOK, query(ctx, "select 'a-' || count(*) from ledger")));

    finish(Rig.payloads(1, 8).toArray(String[]::new));

    rig.awaitLedger(IntStream.range(0, 8).mapToObj(n -> "a-" + n).toList());
    assertThat(transactions()).isEqualTo(1);
  }

  @Test
  void onlyTheMessageThatFailsSpendsAttempts() {
    start(
        (message, ctx) -> {
          Rig.BOOKING.handle(message, ctx);
          if (message.payload().equals("b-2")) {
            throw new IllegalStateException("poison");
          }
        });

    finish("a-1", "b-1", "b-2", "b-3", "c-1", "c-2");

    rig.awaitLedger("a-1", "b-1", "b-3", "c-1", "c-2");
    assertThat(rig.deadLetters()).containsExactly("b-2 unexpected 3");
    assertThat(runs)
        .containsExactlyInAnyOrder(
            "a-1 1", "b-1 1", "b-2 1", "a-1 1", "b-1 1", "b-2 1", "b-2 2", "b-2 3", "b-3 1",
            "c-1 1", "c-2 1");
    assertThat(rollbacks("failure")).isEqualTo(1);
  }

  @Test
  void aCallIsMadeOnceAndWhileNoOtherMessageHoldsALock() {
    Dependency bank = Dependency.builder("bank").build();
    List<String> seenByBank = new CopyOnWriteArrayList<>();
    start(
        (message, ctx) -> {
          if (message.payload().equals("a-3")) {
            try {
              ctx.run(bank, "charge", key -> seenByBank.addAll(rig.ledger()));
            } catch (RuntimeException e) {
              // Catching the refusal must not let it commit without its call.
            }
          }
          Rig.BOOKING.handle(message, ctx);
        });

    finish("a-1", "a-2", "a-3", "a-4");

    rig.awaitLedger("a-1", "a-2", "a-3", "a-4");
    assertThat(seenByBank).containsExactly("a-1", "a-2");
    assertThat(rollbacks("call")).isEqualTo(1);
  }

  @Test
  void transactionsThatLockEachOthersRowsCostNoAttemptEvenIfTheHandlerCatchesTheError() {
    CountDownLatch bothHoldOne = new CountDownLatch(2);
    start(
        (message, ctx) -> {
          Savepoint before = ctx.connection().setSavepoint();
          try {
            query(
                ctx,
                "select pg_advisory_xact_lock(%d)"
                    .formatted(message.payload().matches("a-1|b-2") ? 1 : 2));
            Rig.BOOKING.handle(message, ctx);
          } catch (SQLException e) {
            ctx.connection().rollback(before);
          }
          bothHoldOne.countDown();
          Rig.await(bothHoldOne);
        },
        builder -> builder.messagesPerTransaction(2));

    finish("a-1", "a-2", "b-1", "b-2");

    rig.awaitLedger("a-1", "a-2", "b-1", "b-2");
    assertThat(rig.counted("retry")).isZero();
  }

  @Test
  void aCaughtLockTimeoutRollsBackAndTheMessageWaitsByItself() throws SQLException {
    start(
        (message, ctx) -> {
          Savepoint before = ctx.connection().setSavepoint();
          try {
            query(
                ctx,
                "select pg_advisory_xact_lock(%d)"
                    .formatted(message.payload().equals("a-1") ? 1 : 2));
            Rig.BOOKING.handle(message, ctx);
          } catch (SQLException e) {
            ctx.connection().rollback(before);
          }
        },
        builder -> builder);
    try (Connection other = DriverManager.getConnection(rig.url);
        Statement statement = other.createStatement()) {
      statement.execute("select pg_advisory_lock(1)");
      source.handKeyed("a-1", "a-2");
      Rig.await(() -> assertThat(rollbacks("lock-conflict")).isEqualTo(1));
    }

    rig.awaitLedger("a-1", "a-2");
  }

  @Test
  void aMessageThatHangsTimesOutAlone() {
    start(
        (message, ctx) -> {
          Rig.BOOKING.handle(message, ctx);
          if (message.payload().equals("b-1") && ctx.attempt() == 1) {
            new CountDownLatch(1).await();
          }
        },
        builder -> builder.handlerTimeout(Duration.ofSeconds(2)));

    finish("a-1", "b-1", "c-1");

    rig.awaitLedger("a-1", "b-1", "c-1");
    assertThat(runs).filteredOn(run -> !run.endsWith(" 1")).containsExactly("b-1 2");
  }

  @Test
  void aConnectionThatAHandlerKeptRefusesWorkInTheNextMessage() {
    AtomicReference<Connection> kept = new AtomicReference<>();
    start(
        (message, ctx) -> {
          Connection earlier = kept.getAndSet(ctx.connection());
          if (earlier != null) {
            assertThatThrownBy(earlier::createStatement).hasMessageContaining("attempt is over");
          }
          Rig.BOOKING.handle(message, ctx);
        });

    finish("a-1", "a-2");

    rig.awaitLedger("a-1", "a-2");
    assertThat(runs).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "create temporary table if not exists scratch (n int) on commit drop; insert into scratch values (1); select count(*) from scratch",
        "select set_config(concat('app', '.n'), concat(current_setting('app.n', true), '1'), true)"
      })
  void whatOnlyACommitRemovesGetsATransactionOfItsOwn(String sql) {
    start((message, ctx) -> ctx.writeOnCommit(Rig.BOOK, message.payload() + " " + query(ctx, sql)));

    finish("a-1", "a-2", "a-3");

    rig.awaitLedger("a-1 1", "a-2 1", "a-3 1");
    assertThat(rollbacks("own-transaction")).isPositive();
  }

  @Test
  void anEarlierMessagesSavepointIsOutOfReach() {
    start(
        (message, ctx) -> {
          query(ctx, message.payload().equals("a-1") ? "savepoint mark" : "rollback to mark");
          Rig.BOOKING.handle(message, ctx);
        });

    finish("a-1", "a-2");

    rig.awaitLedger("a-1");
    assertThat(rig.deadLetters()).singleElement().asString().startsWith("a-2");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 20}) // the store claims many messages in another way than a few
  void aCopyThatCommitsMeanwhileIsLeftOutAndTheRestCommit(int ofEachKey) {
    open(Broker.KAFKA);
    ManualSource other = new ManualSource();
    rig.start(rig.consumer(Rig.BOOKING).source(other));
    AtomicBoolean first = new AtomicBoolean(true);
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  if (message.payload().equals("b-1") && first.getAndSet(false)) {
                    other.handKeyed("b-1");
                    rig.awaitLedger("b-1");
                  }
                  Rig.BOOKING.handle(message, ctx);
                })
            .source(source)
            .messagesPerTransaction(50));
    String[] payloads =
        IntStream.rangeClosed(1, ofEachKey)
            .boxed()
            .flatMap(n -> Stream.of("a-" + n, "b-" + n))
            .toArray(String[]::new);

    finish(payloads);

    rig.awaitLedger(payloads);
    assertThat(rollbacks("duplicate")).isEqualTo(1);
  }

  @Test
  void settingsThatContradictItAreRefused() {
    open(Broker.KAFKA);
    assertThatIllegalArgumentException()
        .isThrownBy(
            rig.batches(10, Duration.ZERO, Batches.BOOKING).messagesPerTransaction(2)::build)
        .withMessageContainingAll("messagesPerTransaction", "batch handler");
    assertThatIllegalArgumentException()
        .isThrownBy(rig.consumer(Rig.BOOKING).messagesPerTransaction(200).maxInFlight(100)::build)
        .withMessageContainingAll("messagesPerTransaction (200)", "maxInFlight (100)");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> rig.consumer(Rig.BOOKING).messagesPerTransaction(0).build())
        .withMessageContaining("from 1 to 1,000");
  }

  private void start(MessageHandler<String> handler) {
    start(handler, builder -> builder);
  }

  private void start(
      MessageHandler<String> handler, UnaryOperator<ConsumerBuilder<String>> settings) {
    open(Broker.KAFKA);
    MessageHandler<String> noted =
        (message, ctx) -> {
          runs.add(message.payload() + " " + ctx.attempt());
          handler.handle(message, ctx);
        };
    rig.start(settings.apply(rig.consumer(noted).source(source).messagesPerTransaction(50)));
  }

  private void finish(String... payloads) {
    source.handKeyed(payloads);
    Rig.await(() -> assertThat(source.unacknowledged()).isZero());
    Rig.await(() -> assertThat(rig.stored("parked")).isEmpty());
  }

  private void open(Broker broker) {
    rig = new Rig(broker);
    // Not xmin, which differs between the workers of a Citus cluster.
    rig.execute("alter table ledger add transaction bigint");
    rig.execute("alter table ledger alter transaction set default txid_current()");
  }

  private int transactions() {
    return Integer.parseInt(rig.query("select count(distinct transaction) from ledger").get(0));
  }

  private double rollbacks(String reason) {
    return rig.meters.get("backstop.transaction.rollbacks").tag("reason", reason).counter().count();
  }

  /** The first value of the last result. */
  private static String query(HandlerContext ctx, String sql) throws SQLException {
    try (Statement statement = ctx.connection().createStatement()) {
      String value = null;
      for (boolean rows = statement.execute(sql);
          rows || statement.getUpdateCount() >= 0;
          rows = statement.getMoreResults()) {
        if (rows && statement.getResultSet().next()) {
          value = statement.getResultSet().getString(1);
        }
      }
      return value;
    }
  }

  /** As with the testkit's source, a slow machine does not end a transaction early. */
  private static final class UnhurriedSource extends ManualSource implements HandFedSource {
    @Override
    public void counted(Origin origin, String outcome) {}
  }
}
