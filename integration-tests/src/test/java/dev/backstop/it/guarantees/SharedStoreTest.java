package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.backstop.BackstopConsumer;
import dev.backstop.MessageHandler;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A consumer is a good neighbour on a pool, and bears with its neighbours. */
class SharedStoreTest {
  private static final int POOL_SIZE = 3;

  private final Rig rig = new Rig(Broker.KAFKA);
  private final HikariDataSource pool = rig.closing(new HikariDataSource());
  private final AtomicInteger loans = new AtomicInteger();
  private final AtomicInteger timeouts = new AtomicInteger();
  private volatile MessageHandler<String> handler = Rig.BOOKING;

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void aPoolThatOthersHaveEmptiedSlowsTheConsumerAndIsNoOutage() throws SQLException {
    BackstopConsumer consumer = start();
    List<Connection> taken = new ArrayList<>();
    for (int i = 0; i < POOL_SIZE; i++) {
      taken.add(rig.closing(pool.getConnection()));
    }
    rig.send("a-1", "a-2");

    Rig.await(() -> assertThat(timeouts).hasValueGreaterThan(2));
    assertThat(consumer.health().detail()).doesNotContain("unavailable");
    Rig.await(() -> assertThat(consumer.health().detail()).contains("connection pool is busy"));
    assertThat(rig.meters.get("backstop.slowed").tag("reason", "pool-busy").gauge().value())
        .isOne();
    for (Connection connection : taken) {
      connection.close();
    }

    Rig.await(
        () ->
            assertThat(rig.store.triage().status().get(0).instances().get(0).slowedBecause())
                .anyMatch(words -> words.contains("connection pool is busy")));
    rig.awaitLedger("a-1", "a-2");
    assertThat(rig.meters.get("backstop.store.outages").counter().count()).isZero();
  }

  @Test
  @Tag("lengthy")
  void anIdleConsumerLetsItsThreadsEndAndAsksLittleUntilWorkComes() {
    start();
    rig.send("a-1");
    rig.awaitLedger("a-1");

    Rig.await(() -> assertThat(threads()).containsOnly("", "-kafka", "-kafka-monitor"));
    int before = loans.get();
    awaitHeartbeats(4);
    // Each second has the heartbeat, and one look at the server that a store's consumers share.
    assertThat(loans.get() - before).isLessThanOrEqualTo(16);

    rig.send("a-2");
    rig.awaitLedger("a-1", "a-2");
  }

  @Tag("slow")
  @Test
  void anIdleConsumerWakesForWhatOthersMakeDue() {
    handler =
        (message, ctx) -> {
          throw message.payload().equals("a-1")
              ? new TransientException("later", Duration.ofHours(1))
              : new PermanentException("a bug");
        };
    start();
    rig.send("a-1", "b-1");
    rig.awaitAcknowledged();
    handler = Rig.BOOKING;

    Rig.await(() -> assertThat(threads()).doesNotContain("-drainer"));
    rig.execute(
        "update backstop.message set due_at = now(); update backstop.key set due_at = now() where due_at is not null");
    rig.awaitLedger("a-1");

    Rig.await(() -> assertThat(threads()).doesNotContain("-drainer"));
    Operator operator = rig.store.triage().as("on-call");
    operator.markFixed(Filter.all(), "deployed");
    operator.confirm(
        operator.plan(Filter.all(), RedriveOptions.defaults()).id().orElseThrow(), "fixed");
    awaitHeartbeats(3);
    assertThat(threads()).contains("-drainer");
    rig.awaitLedger("a-1", "b-1");
  }

  private BackstopConsumer start() {
    pool.setJdbcUrl(rig.url);
    pool.setMaximumPoolSize(POOL_SIZE);
    pool.setConnectionTimeout(500);
    DataSource counting =
        (DataSource)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {DataSource.class},
                (proxy, method, arguments) -> {
                  if (method.getName().equals("getConnection")) {
                    loans.incrementAndGet();
                  }
                  try {
                    return method.invoke(pool, arguments);
                  } catch (InvocationTargetException e) {
                    timeouts.incrementAndGet();
                    throw e.getCause();
                  }
                });
    // Told of more connections than there are, as when a pool is slow to grow.
    PostgresStore store =
        PostgresStore.builder().dataSource(counting).poolSize(POOL_SIZE + 1).build();
    return rig.start(
        rig.consumer((message, ctx) -> handler.handle(message, ctx)).store(rig.closing(store)));
  }

  /** What follows the consumer's name in the names of its threads. */
  private List<String> threads() {
    String own = "backstop-" + rig.name;
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.equals(own) || name.startsWith(own + "-"))
        .map(name -> name.substring(own.length()))
        .toList();
  }

  private void awaitHeartbeats(int count) {
    String seenAt = "select seen_at from backstop.instance";
    for (int i = 0; i < count; i++) {
      List<String> last = rig.query(seenAt);
      Rig.await(() -> assertThat(rig.query(seenAt)).isNotEqualTo(last));
    }
  }
}
