package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.backstop.BackstopConsumer;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Citus;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.ConsumerStatus;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** On a full disk, a write fails or not by whether its page has room. That is still one outage. */
class FailingWritesTest {
  private final Rig rig = new Rig(Broker.KAFKA);
  private final Queue<String> warnings = new ConcurrentLinkedQueue<>();

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  @Tag("lengthy")
  void commitsThatFailWhileHeartbeatsSucceedAreOneOutage() {
    assumeFalse(Citus.holds(rig.url), "a distributed table can have no trigger");
    failWrites("inbox", 1);
  }

  @Tag("slow")
  @Test
  void heartbeatsThatFailNowAndThenAreOneOutage() {
    failWrites("instance", 2);
  }

  private void failWrites(String table, int oneIn) {
    collectWarnings();
    BackstopConsumer consumer = rig.start(Rig.BOOKING);
    fillDisk(table, oneIn);
    rig.send("a-1", "a-2");
    Rig.await(() -> assertThat(storeUp()).isZero());

    long enough = writes() + 3;
    Set<Double> readings = new HashSet<>();
    Rig.await(
        () -> {
          readings.add(storeUp());
          assertThat(writes()).isGreaterThanOrEqualTo(enough);
        });

    assertThat(warnings).singleElement().asString().contains("No space left");
    assertThat(readings).containsOnly(0.0);
    assertThat(consumer.health().detail()).contains("No space left");
    Rig.await(
        () -> assertThat(instances()).singleElement().matches(one -> one.pausedBecause() != null));

    rig.execute("drop function disk_full cascade");
    rig.awaitLedger("a-1", "a-2");
    rig.send("a-3");
    Rig.await(() -> assertThat(consumer.health().ready()).isTrue());
    Rig.await(() -> assertThat(instances().get(0).pausedBecause()).isNull());
    assertThat(rig.meters.get("backstop.store.outages").counter().count()).isOne();
    assertThat(rig.counted("retry")).isZero();
  }

  @Test
  void anInstanceThatCannotWriteItsHeartbeatStillShowsWhy() {
    BackstopConsumer consumer = rig.start(Rig.BOOKING);
    fillDisk("instance", 1);
    rig.execute(
        "set session_replication_role = replica; update backstop.instance set seen_at = now() - interval '1 minute'");

    Rig.await(
        () ->
            assertThat(instances())
                .singleElement()
                .satisfies(one -> assertThat(one.pausedBecause()).contains("its disk is full")));

    consumer.close();
    assertThat(instances()).isEmpty();
  }

  @Test
  void aDiskThatOnlyTheHandlersOwnStatementFindsFullIsAnOutage() {
    BackstopConsumer consumer =
        rig.start(
            (message, ctx) -> {
              // A trigger's error counts as the message's own, so this stands in for the server's.
              try (Statement statement = ctx.connection().createStatement()) {
                statement.execute("select pg_terminate_backend(pg_backend_pid())");
              } catch (SQLException e) {
                throw new SQLException("No space left on device", "53100");
              }
            });

    rig.send("a-1");

    Rig.await(() -> assertThat(consumer.health().detail()).contains("disk full"));
    assertThat(consumer.health().ready()).isFalse();
  }

  private void fillDisk(String table, int oneIn) {
    rig.execute(
        """
        create sequence writes;
        create function disk_full() returns trigger language plpgsql as $$
        begin
          if nextval('writes') %% %d = 0 then
            raise 'could not extend file: No space left on device' using errcode = 'disk_full';
          end if;
          return new;
        end $$;
        create trigger disk_full before insert on backstop.%s for each row execute function disk_full()"""
            .formatted(oneIn, table));
  }

  private long writes() {
    return Long.parseLong(rig.query("select last_value from writes").get(0));
  }

  private double storeUp() {
    return rig.meters.get("backstop.store.up").gauge().value();
  }

  private List<ConsumerStatus.Instance> instances() {
    return rig.store.triage().status().get(0).instances();
  }

  private void collectWarnings() {
    AppenderBase<ILoggingEvent> appender =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            String line = event.getFormattedMessage();
            if (event.getLevel() == Level.WARN && line.contains(rig.name + " ")) {
              warnings.add(line);
            }
          }
        };
    Logger logger = (Logger) LoggerFactory.getLogger("dev.backstop");
    appender.start();
    logger.addAppender(appender);
    rig.closing(() -> logger.detachAppender(appender));
  }
}
