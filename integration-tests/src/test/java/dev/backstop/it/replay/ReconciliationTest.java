package dev.backstop.it.replay;

import static dev.backstop.it.support.Rig.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.IgnoredException;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.Origin;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.Hashes;
import dev.backstop.testkit.LocalPostgres;
import dev.backstop.triage.Filter;
import dev.backstop.triage.ReconcileRequest;
import dev.backstop.triage.Reconciliation;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.ReprocessRequest;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Standing;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every record in Kafka is accounted for, and what the store has lost is named and restored. */
class ReconciliationTest extends ReplayFixture {

  @Test
  void eachRecordHasItsStanding() {
    on(Broker.KAFKA);
    Decoder<String> decoder =
        bytes -> {
          String text = new String(bytes, UTF_8);
          if (text.endsWith("garbled")) {
            throw new IOException("garbled");
          }
          return text;
        };
    rig.start(
        rig.consumer(
                decoder,
                (message, ctx) -> {
                  switch (message.payload().substring(2)) {
                    case "dead", "discarded" -> BROKEN.handle(message, ctx);
                    case "parked" -> ctx.deferUntil(began.plus(Duration.ofDays(1)));
                    case "ignored" -> throw new IgnoredException("not ours");
                    default -> Rig.BOOKING.handle(message, ctx);
                  }
                })
            .idempotencyKey(message -> Rig.keyOf(message.payload()))
            .expireAfter(Duration.ofHours(1)));
    sendAt(began.minus(Duration.ofHours(2)), "old-expired");
    rig.send(
        "a-done",
        "a-done",
        "a-conflict",
        "b-dead",
        "c-discarded",
        "d-parked",
        "e-ignored",
        "f-garbled",
        "g-lost");
    awaitDeadLetters(4);
    rig.awaitAcknowledged();
    operator.discard(Filter.all().key("c"), "not wanted");
    rig.execute(
        "delete from backstop.inbox where hash = ?", new Hashes(rig.name).idempotencyKey("g"));
    operator.pause(rig.name, "audit");
    await(() -> assertThat(triage.status().get(0).instances().get(0).pausedBecause()).isNotNull());
    rig.send("h-pending");

    Reconciliation account =
        reconcile(ReconcileRequest.of(rig.name, began.minus(Duration.ofHours(3))));

    assertThat(account.counts())
        .isEqualTo(
            Map.of(
                Standing.DONE,
                2L,
                Standing.PARKED,
                1L,
                Standing.DEAD,
                3L,
                Standing.DISCARDED,
                1L,
                Standing.EXPIRED,
                1L,
                Standing.IGNORED,
                1L,
                Standing.PENDING,
                1L,
                Standing.UNVERIFIABLE,
                0L,
                Standing.MISSING,
                1L));
    assertThat(account.progress().total()).isEqualTo(11);
    assertThat(triage.missing(account.progress().id(), 0, 10).items()).hasSize(1);
    assertThat(account.repaired()).isZero();
    assertThat(rig.stored("dead")).hasSize(3);
  }

  @Test
  void aRecordThatCannotBeDecodedIsMissingOnlyIfNoOtherVersionCouldHaveAppliedIt() {
    on(Broker.KAFKA);
    try (BackstopConsumer unused = rig.start(rig.consumer(Rig.BOOKING).version("2"))) {
      rig.send("a-new-format");
      rig.awaitIdle();
    }
    rig.start(
        rig.consumer(bytes -> new String(bytes, UTF_8).substring(100), Rig.BOOKING)
            .idempotencyKey(Message::payload)
            .version("1"));
    rig.send("b-lost");
    awaitDeadLetters(1);
    rig.awaitAcknowledged();
    rig.execute(
        "delete from backstop.message; delete from backstop.key; delete from backstop.inbox where outcome = 'dead'");

    assertThat(reconcile(ReconcileRequest.of(rig.name, began)).counts())
        .containsEntry(Standing.UNVERIFIABLE, 1L)
        .containsEntry(Standing.MISSING, 1L);
  }

  @Test
  void aRangeThatTheInboxOrKafkaNoLongerHoldsGetsAPlainAnswer() throws Exception {
    on(Broker.KAFKA);
    rig.start(rig.consumer(Rig.BOOKING).retention(Duration.ofHours(1)).reprocessable());
    Instant old = began.minus(Duration.ofHours(3));
    sendAt(old, "a-1");
    sendAt(began, "a-2");
    rig.awaitLedger("a-1", "a-2");
    rig.awaitAcknowledged();
    rig.execute(
        "delete from backstop.inbox where hash = ?", new Hashes(rig.name).idempotencyKey("a-1"));

    assertThat(reconcile(ReconcileRequest.of(rig.name, old).withRepair()).counts())
        .containsEntry(Standing.UNVERIFIABLE, 1L)
        .containsEntry(Standing.DONE, 1L)
        .containsEntry(Standing.MISSING, 0L);
    assertRefused(
        () -> reconcile(ReconcileRequest.of(rig.name, old).withUntil(old.plusSeconds(60))),
        "the inbox no longer knows");
    assertRefused(() -> reprocess(ReprocessRequest.of(rig.name, old)), "the inbox no longer knows");
    assertRefused(
        () -> reconcile(ReconcileRequest.of(rig.name, began.plus(Duration.ofDays(1)))),
        "time zone");
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", Servers.bootstrapServers()))) {
      admin
          .deleteRecords(
              Map.of(new TopicPartition(rig.channel.address, 0), RecordsToDelete.beforeOffset(1)))
          .all()
          .get();
    }
    assertRefused(
        () -> reconcile(ReconcileRequest.of(rig.name, began.minusSeconds(60))),
        "Kafka no longer holds");
    assertRefused(
        () -> reprocess(ReprocessRequest.of(rig.name, began.minusSeconds(60))),
        "start at " + began.truncatedTo(ChronoUnit.MILLIS));
  }

  @Test
  @Tag("lengthy")
  void whatAFailoverToAnAsynchronousStandbyHasLostIsNamedExactlyAndRestored() {
    List<String> payloads = Rig.payloads(10, 60);
    List<String> lost = payloads.subList(200, 500);
    try (LocalPostgres primary = LocalPostgres.start();
        LocalPostgres standby = primary.startStandby()) {
      on(new Rig(Broker.KAFKA, primary.jdbcUrl()));
      Map<String, Origin> origins = new ConcurrentHashMap<>();
      MessageHandler<String> handler =
          (message, ctx) -> {
            origins.put(message.payload(), message.origin());
            Rig.BOOKING.handle(message, ctx);
          };
      try (BackstopConsumer unused = rig.start(handler)) {
        rig.send(payloads.subList(0, 200));
        rig.awaitLedger(payloads.subList(0, 200));
        await(
            () ->
                assertThat(
                        rig.query(
                            "select replay_lsn >= pg_current_wal_lsn() from pg_stat_replication"))
                    .containsExactly("t"));
        standby.stop();
        rig.send(lost);
        rig.awaitLedger(payloads.subList(0, 500));
        rig.awaitAcknowledged();
      }
      primary.kill();
      standby.restart();
      assertThat(onStandby(standby, "select pg_promote()")).containsExactly("t");
      PostgresStore promoted = rig.closing(PostgresStore.open(standby.jdbcUrl()));
      triage = promoted.triage();
      operator = triage.as("on-call");
      rig.start(rig.consumer(handler).store(promoted));
      rig.send(payloads.subList(500, 600));
      rig.awaitAcknowledged();

      Reconciliation account = reconcile(ReconcileRequest.of(rig.name, began).withRepair());

      assertThat(account.counts())
          .containsEntry(Standing.DONE, 300L)
          .containsEntry(Standing.MISSING, 300L);
      assertThat(triage.missing(account.progress().id(), 0, 1000).items())
          .containsExactlyInAnyOrderElementsOf(lost.stream().map(origins::get).toList());
      assertThat(account.repaired()).isEqualTo(300);
      assertThat(triage.dryRun(Filter.all(), RedriveOptions.defaults()).selected()).isZero();
      assertThat(reconcile(ReconcileRequest.of(rig.name, began).withRepair()).counts())
          .containsEntry(Standing.DEAD, 300L)
          .containsEntry(Standing.MISSING, 0L);
      operator.approve(Filter.all(), Risk.IMPORTED, "lost in the failover");
      awaitEnd(
          operator
              .confirm(
                  operator.plan(Filter.all(), RedriveOptions.defaults()).id().orElseThrow(),
                  "restore")
              .id());
      assertThat(onStandby(standby, "select payload from ledger"))
          .containsExactlyInAnyOrderElementsOf(payloads);
      assertThat(reconcile(ReconcileRequest.of(rig.name, began)).counts())
          .containsEntry(Standing.DONE, 600L);
      rig.close();
    }
  }

  private static List<String> onStandby(LocalPostgres standby, String sql) {
    try (Connection connection = DriverManager.getConnection(standby.jdbcUrl());
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> column = new ArrayList<>();
      while (rows.next()) {
        column.add(rows.getString(1));
      }
      return column;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
