package dev.backstop.spring;

import static dev.backstop.testkit.Handled.Status.DEAD;
import static dev.backstop.testkit.Handled.Status.DONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.backstop.MessageHandler;
import dev.backstop.PermanentException;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.BackstopExtension;
import dev.backstop.testkit.Handled;
import dev.backstop.testkit.TestConsumer;
import dev.backstop.testkit.TestMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalApplicationListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What Spring holds for one message of a shared transaction reaches no other. */
class SharedTransactionsTest {
  @RegisterExtension final BackstopExtension backstop = new BackstopExtension();

  private final List<String> called = new CopyOnWriteArrayList<>();
  private UnaryOperator<String> keyOf = payload -> "k";
  private ApplicationContext context;
  private JdbcTemplate jdbc;

  @Test
  void aRollbackOnlyMarkFailsItsMessageAlone() {
    List<Handled.Status> statuses =
        deliver(
            payload ->
                new TransactionTemplate(context.getBean(PlatformTransactionManager.class))
                    .executeWithoutResult(
                        status -> {
                          insert(payload);
                          if (payload.equals("marks")) {
                            status.setRollbackOnly();
                          }
                        }),
            "a",
            "b",
            "marks",
            "c",
            "d");

    assertThat(statuses).containsExactly(DONE, DONE, DEAD, DONE, DONE);
    assertThat(entries()).containsExactly("a", "b", "c", "d");
    assertThat(transactions()).isEqualTo(2);
  }

  @Test
  void eachMessagesAfterCommitCallbackRunsOnceThoughAnotherThrowsOrIsRolledBack() {
    keyOf = payload -> payload;
    List<Handled.Status> statuses =
        deliver(
            payload -> {
              insert(payload);
              TransactionSynchronizationManager.registerSynchronization(
                  new TransactionSynchronization() {
                    @Override
                    public void afterCommit() {
                      called.add(payload);
                      if (payload.equals("a-throws")) {
                        throw new IllegalStateException("in a callback");
                      } else if (payload.equals("b")) {
                        throw new NoClassDefFoundError("in a callback");
                      }
                    }
                  });
              if (payload.equals("fails")) {
                throw new PermanentException("no");
              }
            },
            "a-throws",
            "b",
            "c",
            "fails");

    assertThat(statuses).containsExactly(DONE, DONE, DONE, DEAD);
    assertThat(called).containsExactly("a-throws", "b", "c");
    assertThat(transactions()).isEqualTo(1);
  }

  @Test
  void aKeysNextMessageReadsACacheThatIsUpdatedAfterTheCommit() {
    AtomicLong cache = new AtomicLong();

    deliver(
        payload -> {
          long next = cache.get() + 1;
          insert(payload + next);
          TransactionSynchronizationManager.registerSynchronization(
              new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                  cache.set(next);
                }
              });
        },
        "a",
        "b",
        "c");

    assertThat(entries()).containsExactly("a1", "b2", "c3");
  }

  @Test
  @SuppressWarnings("ThreadLocalUsage") // one for this test alone
  void whatAThreadKeepsUntilItsTransactionEndsReachesNoOtherMessage() {
    keyOf = payload -> payload;
    ThreadLocal<String> tenant = new ThreadLocal<>();

    deliver(
        payload -> {
          if (tenant.get() == null) {
            tenant.set(payload);
            TransactionSynchronizationManager.registerSynchronization(
                new TransactionSynchronization() {
                  @Override
                  public void afterCompletion(int status) {
                    tenant.remove();
                  }
                });
          }
          insert(tenant.get());
        },
        "a",
        "b",
        "c");

    assertThat(entries()).containsExactly("a", "b", "c");
  }

  @Test
  void aBeforeCommitListenerRunsOnceAtTheEndOfItsOwnMessage() {
    keyOf = payload -> payload;
    TransactionalApplicationListener<PayloadApplicationEvent<String>> listener =
        TransactionalApplicationListener.forPayload(
            TransactionPhase.BEFORE_COMMIT, payload -> called.add(payload + " saw " + count()));

    deliver(
        payload -> {
          listener.onApplicationEvent(new PayloadApplicationEvent<>(this, payload));
          insert(payload);
        },
        "a",
        "b",
        "c");

    assertThat(called).containsExactly("a saw 1", "b saw 2", "c saw 3");
    assertThat(transactions()).isEqualTo(1);
  }

  @Test
  @SuppressWarnings("ThreadLocalUsage") // one for this test alone
  void aCallbackThatIsRegisteredOnceForATransactionMissesNoMessage() {
    keyOf = payload -> payload;
    ThreadLocal<List<String>> collected = new ThreadLocal<>();

    deliver(
        payload -> {
          if (collected.get() == null) {
            collected.set(new ArrayList<>());
            TransactionSynchronizationManager.registerSynchronization(
                new TransactionSynchronization() {
                  @Override
                  public void beforeCommit(boolean readOnly) {
                    collected.get().forEach(entry -> insert(entry));
                  }

                  @Override
                  public void afterCompletion(int status) {
                    collected.remove();
                  }
                });
          }
          collected.get().add(payload);
        },
        "a",
        "b",
        "c");

    assertThat(entries()).containsExactly("a", "b", "c");
  }

  @Test
  void aNewTransactionInAHandlerRunsOnceAndSeesTheEarlierMessages() {
    deliver(
        payload -> {
          insert(payload);
          TransactionTemplate apart =
              new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
          apart.setPropagationBehavior(TransactionTemplate.PROPAGATION_REQUIRES_NEW);
          Runnable look =
              () -> apart.executeWithoutResult(status -> called.add(payload + " saw " + count()));
          if (payload.equals("b")) {
            TransactionSynchronizationManager.registerSynchronization(
                new TransactionSynchronization() {
                  @Override
                  public void afterCommit() {
                    look.run();
                  }
                });
          } else if (payload.equals("catches")) {
            var unused = catchThrowable(look::run);
          }
        },
        "a",
        "b",
        "catches");

    assertThat(called).containsExactly("b saw 2", "catches saw 2");
  }

  @Test
  void aResourceThatAMessageLeavesBoundEndsTheTransaction() {
    keyOf = payload -> payload;
    deliver(
        payload -> {
          insert(payload);
          TransactionSynchronizationManager.bindResource(this, payload); // throws if it is bound
          called.add(payload);
          TransactionSynchronizationManager.registerSynchronization(
              new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                  TransactionSynchronizationManager.unbindResource(SharedTransactionsTest.this);
                }
              });
        },
        "a",
        "b",
        "c");

    assertThat(called).containsExactlyInAnyOrder("a", "b", "c");
    assertThat(transactions()).isEqualTo(3);
  }

  private List<Handled.Status> deliver(Consumer<String> handler, String... payloads) {
    backstop.execute("create table ledger (entry text)");
    List<Handled.Status> statuses = new ArrayList<>();
    App.on(backstop.jdbcUrl())
        .withBean("sharing", Texts.class, () -> (message, ctx) -> handler.accept(message.payload()))
        .withPropertyValues(
            "backstop.consumers.ledger.handler=sharing",
            "backstop.consumers.ledger.retry.max-attempts=1",
            "backstop.consumers.ledger.messages-per-transaction=10")
        .run(
            started -> {
              context = started;
              jdbc = started.getBean(JdbcTemplate.class);
              try (TestConsumer ledger =
                  backstop.start(
                      started.getBean(BackstopConsumers.class).builder("ledger"),
                      started.getBean(PostgresStore.class))) {
                ledger
                    .deliverTogether(
                        Stream.of(payloads)
                            .map(each -> TestMessage.of(each).withKey(keyOf.apply(each)))
                            .toList())
                    .forEach(handled -> statuses.add(handled.status()));
              }
            });
    return statuses;
  }

  interface Texts extends MessageHandler<String> {}

  private void insert(String entry) {
    jdbc.update("insert into ledger values (?)", entry);
  }

  private long count() {
    return jdbc.queryForObject("select count(*) from ledger", Long.class);
  }

  private List<String> entries() {
    return backstop.query(String.class, "select entry from ledger order by entry");
  }

  private long transactions() {
    return backstop.query(Long.class, "select count(distinct xmin::text) from ledger").get(0);
  }
}
