package dev.backstop.spring;

import static dev.backstop.testkit.Handled.Status.DEAD;
import static dev.backstop.testkit.Handled.Status.DONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.backstop.ConsumerBuilder;
import dev.backstop.MessageHandler;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.BackstopExtension;
import dev.backstop.testkit.Handled;
import dev.backstop.testkit.TestConsumer;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Triage;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** JdbcTemplate and Spring's transactions inside a handler, on the smallest pool there can be. */
class JoinTest {
  @RegisterExtension final BackstopExtension backstop = new BackstopExtension();

  private ApplicationContextRunner app;
  private ApplicationContext context;
  private JdbcTemplate jdbc;

  @BeforeEach
  void createLedger() {
    backstop.execute("create table ledger (entry text primary key)");
    app =
        App.on(backstop.jdbcUrl())
            .withPropertyValues(
                "spring.datasource.hikari.maximum-pool-size=3",
                "backstop.consumers.ledger.retry.max-attempts=2");
  }

  @Test
  void handlerBeanRunsInTheApplicationsObservations() {
    List<String> observed = new CopyOnWriteArrayList<>();
    ObservationRegistry observations = ObservationRegistry.create();
    observations
        .observationConfig()
        .observationPredicate((name, unused) -> observed.add(name))
        .observationHandler(unused -> true);
    app = app.withBean(ObservationRegistry.class, () -> observations);

    with(null, ledger -> assertThat(ledger.deliver("a").status()).isEqualTo(DONE));

    assertThat(entries()).containsExactly("a");
    assertThat(observed).hasSize(1);
  }

  @Test
  void everyWayToWriteCommitsOnceWithTheMessage() {
    with(
        (message, ctx) -> {
          insert("jdbc " + ctx.attempt());
          transaction(
              TransactionDefinition.PROPAGATION_REQUIRED, () -> insert("service " + ctx.attempt()));
          ctx.writeOnCommit("insert into ledger values (?)", "queued " + ctx.attempt());
          if (ctx.attempt() == 1) {
            throw new TransientException("after writing");
          }
        },
        ledger -> assertThat(ledger.deliver("a").attempts()).isEqualTo(2));

    assertThat(entries()).containsExactly("jdbc 2", "queued 2", "service 2");
  }

  @Test
  void nestedTransactionUndoesTheWritesQueuedInsideItAndNoneBefore() {
    String queued = "insert into ledger values (?)";
    with(
        (message, ctx) -> {
          ctx.writeOnCommit(queued, "before");
          assertThatThrownBy(
                  () ->
                      transaction(
                          TransactionDefinition.PROPAGATION_NESTED,
                          () -> {
                            assertThatCode(ctx::connection).doesNotThrowAnyException();
                            ctx.writeOnCommit(queued, "undone");
                            throw new IllegalStateException("nested");
                          }))
              .hasMessage("nested");
          transaction(
              TransactionDefinition.PROPAGATION_NESTED, () -> ctx.writeOnCommit(queued, "kept"));
          jdbc.execute("savepoint mine");
          ctx.writeOnCommit(queued, "undone by SQL");
          jdbc.execute("rollback to mine");
        },
        ledger -> assertThat(ledger.deliver("a").status()).isEqualTo(DONE));

    assertThat(entries()).containsExactly("before", "kept");
  }

  @Test
  void settingMadeThroughJdbcTemplateEndsWithItsMessage() {
    with(
        (message, ctx) -> {
          insert(message.payload() + " " + jdbc.queryForObject("show work_mem", String.class));
          jdbc.execute("set work_mem = '77MB'");
        },
        ledger -> List.of("a", "b", "c", "d").forEach(ledger::deliver));

    assertThat(entries()).hasSize(4).noneMatch(entry -> entry.contains("77MB"));
  }

  @Test
  void redrivenMessageCommitsAtThePoolsIsolationLevelThoughItsLeaseIsRenewed() {
    AtomicBoolean first = new AtomicBoolean(true);
    app =
        app.withPropertyValues(
            "spring.datasource.hikari.transaction-isolation=TRANSACTION_REPEATABLE_READ");
    with(
        (message, ctx) -> {
          if (first.getAndSet(false)) {
            throw new PermanentException("broken");
          }
          // What a renewal does, without the wait for one.
          backstop.execute("update backstop.key set due_at = due_at + interval '1 second'");
          ctx.writeOnCommit("insert into ledger values (current_setting('transaction_isolation'))");
        },
        ledger -> {
          assertThat(ledger.deliver("a").status()).isEqualTo(DEAD);
          Triage triage = context.getBean(PostgresStore.class).triage();
          Operator operator = triage.as("test");
          operator.markFixed(Filter.all(), "mended");
          long id =
              operator
                  .confirm(
                      operator.plan(Filter.all(), RedriveOptions.defaults()).id().orElseThrow(),
                      "again")
                  .id();
          await()
              .atMost(Duration.ofSeconds(90))
              .until(() -> triage.redrive(id), run -> run.state().ended() && run.inFlight() == 0);
        });

    assertThat(entries()).containsExactly("repeatable read");
  }

  @Test
  void statementOnWhichThePoolHangsUpSpendsAttempts() {
    assertDead(
        "FOR UPDATE", (message, ctx) -> jdbc.execute("select count(*) from ledger for update"));
  }

  @Test
  void swallowedExceptionThatMarkedTheTransactionFailsTheAttempt() {
    assertDead(
        "rollback-only",
        (message, ctx) -> {
          insert("a");
          assertThatThrownBy(
                  () ->
                      transaction(
                          TransactionDefinition.PROPAGATION_REQUIRED,
                          () -> {
                            throw new IllegalStateException("swallowed");
                          }))
              .hasMessage("swallowed");
        });
  }

  @Test
  void swallowedSqlErrorFailsTheAttempt() {
    assertDead(
        "went on after a failed statement",
        (message, ctx) -> {
          insert("a");
          assertThatThrownBy(() -> insert("a")).hasMessageContaining("duplicate key");
        });
  }

  @Test
  void sqlErrorThatSpringSwallowsJustBeforeTheCommitFailsTheAttempt() {
    assertDead(
        "went on after a failed statement",
        (message, ctx) -> {
          insert("a");
          TransactionSynchronizationManager.registerSynchronization(
              new TransactionSynchronization() {
                @Override
                public void beforeCompletion() {
                  insert("a");
                }
              });
        });
  }

  @Test
  void afterCommitCallbackRunsOnceAndCannotFailTheMessage() {
    AtomicInteger calls = new AtomicInteger();
    with(
        (message, ctx) ->
            TransactionSynchronizationManager.registerSynchronization(
                new TransactionSynchronization() {
                  @Override
                  public void afterCommit() {
                    calls.incrementAndGet();
                    throw new IllegalStateException("too late");
                  }
                }),
        ledger ->
            assertThat(ledger.deliver("a")).isEqualTo(new Handled(DONE, 1, Optional.empty())));

    assertThat(calls).hasValue(1);
  }

  @Test
  void requiresNewCommitsOnEveryAttempt() {
    with(
        (message, ctx) -> {
          transaction(
              TransactionDefinition.PROPAGATION_REQUIRES_NEW,
              () -> insert("apart " + ctx.attempt()));
          throw new TransientException("always");
        },
        ledger -> assertThat(ledger.deliver("a").status()).isEqualTo(DEAD));

    assertThat(entries()).containsExactly("apart 1", "apart 2");
  }

  @Test
  void manyHandlersShareSmallPoolEvenIfEachTakesSecondConnection() {
    app.run(
        started -> {
          use(started);
          List<TestConsumer> all =
              IntStream.range(0, 6)
                  .mapToObj(
                      i ->
                          backstop.start(
                              builder(
                                  (message, ctx) ->
                                      transaction(
                                          TransactionDefinition.PROPAGATION_REQUIRES_NEW,
                                          () -> insert(message.payload()))),
                              context.getBean(PostgresStore.class)))
                  .toList();
          ExecutorService threads = Executors.newCachedThreadPool();
          try {
            List<CompletableFuture<Handled>> outcomes =
                all.stream()
                    .map(
                        ledger ->
                            CompletableFuture.supplyAsync(
                                () -> ledger.deliver(UUID.randomUUID().toString()), threads))
                    .toList();
            assertThat(outcomes)
                .map(CompletableFuture::join)
                .containsOnly(new Handled(DONE, 1, Optional.empty()));
          } finally {
            threads.shutdown();
            all.forEach(TestConsumer::close);
          }
        });
  }

  @Test
  void stuckHandlersGiveTheirConnectionsBackAndCommitNothing() {
    CountDownLatch released = new CountDownLatch(1);
    app =
        app.withPropertyValues(
            "backstop.consumers.ledger.handler-timeout=1s",
            "backstop.consumers.ledger.retry.max-attempts=20");
    with(
        (message, ctx) -> {
          insert("a");
          while (ctx.attempt() <= 3 && released.getCount() > 0) {
            Thread.interrupted();
            LockSupport.parkNanos(10_000_000);
          }
        },
        ledger -> {
          try {
            assertThat(ledger.deliver("a").status()).isEqualTo(DONE);
          } finally {
            released.countDown();
          }
        });

    assertThat(entries()).containsExactly("a");
  }

  @Test
  void lostConnectionSpendsNoAttempt() {
    AtomicBoolean first = new AtomicBoolean(true);
    app = app.withPropertyValues("backstop.consumers.ledger.retry.initial-delay=10ms");
    with(
        (message, ctx) -> {
          insert("a");
          if (first.getAndSet(false)) {
            backstop.query(
                Boolean.class,
                "select pg_terminate_backend(?, 60000)",
                jdbc.queryForObject("select pg_backend_pid()", Integer.class));
          }
        },
        ledger ->
            assertThat(ledger.deliver("a")).isEqualTo(new Handled(DONE, 1, Optional.empty())));

    assertThat(entries()).containsExactly("a");
  }

  @Test
  void consumerThatOptsOutHasNoTransaction() {
    app = app.withPropertyValues("backstop.consumers.ledger.join-transaction=false");
    with(
        (message, ctx) ->
            ctx.writeOnCommit(
                "insert into ledger values (?)",
                "active: " + TransactionSynchronizationManager.isActualTransactionActive()),
        ledger -> ledger.deliver("a"));

    assertThat(entries()).containsExactly("active: false");
  }

  private void assertDead(String reason, MessageHandler<String> handler) {
    with(
        handler,
        ledger -> {
          Handled handled = ledger.deliver("a");
          assertThat(handled.status()).isEqualTo(DEAD);
          assertThat(handled.deadLetter().orElseThrow().reason()).contains(reason);
        });
    assertThat(entries()).isEmpty();
  }

  /** Runs the test with this handler, or with the application's own if it is null. */
  private void with(MessageHandler<String> handler, Consumer<TestConsumer> test) {
    app.run(
        started -> {
          use(started);
          try (TestConsumer ledger =
              backstop.start(builder(handler), context.getBean(PostgresStore.class))) {
            test.accept(ledger);
          }
        });
  }

  private void use(ApplicationContext started) {
    context = started;
    jdbc = started.getBean(JdbcTemplate.class);
  }

  @SuppressWarnings("unchecked")
  private ConsumerBuilder<String> builder(MessageHandler<String> handler) {
    var builder =
        (ConsumerBuilder<String>) context.getBean(BackstopConsumers.class).builder("ledger");
    return handler == null ? builder : builder.handler(handler);
  }

  private void transaction(int propagation, Runnable work) {
    new TransactionTemplate(
            context.getBean(PlatformTransactionManager.class),
            new DefaultTransactionDefinition(propagation))
        .executeWithoutResult(status -> work.run());
  }

  private void insert(String entry) {
    jdbc.update("insert into ledger values (?)", entry);
  }

  private List<String> entries() {
    return backstop.query(String.class, "select entry from ledger order by 1");
  }
}
