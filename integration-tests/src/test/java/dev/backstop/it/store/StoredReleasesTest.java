package dev.backstop.it.store;

import static dev.backstop.it.store.RowsOfSchema2.CARDS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.Outbox;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.Destination;
import dev.backstop.testkit.RecordingDestination;
import dev.backstop.triage.Action;
import dev.backstop.triage.AuditEntry;
import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Standing;
import dev.backstop.triage.Triage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a release stored opens, whole, in this code. */
class StoredReleasesTest {
  private static final String SHAPE =
      """
      select concat_ws(' ', table_name, column_name, udt_name, is_nullable, column_default)
      from information_schema.columns where table_schema = 'backstop'
      union all select indexdef from pg_indexes where schemaname = 'backstop'
      union all select pg_get_functiondef(oid) from pg_proc where pronamespace = 'backstop'::regnamespace
      order by 1""";
  private static final String MAKE_DUE =
      """
      update backstop.message set due_at = now(); update backstop.key set due_at = now();
      update backstop.timer set due_at = now(); update backstop.relay set expires_at = now();
      update backstop.outbox set retry_at = now() where retry_at is not null""";

  @ParameterizedTest
  @ValueSource(strings = {"schema-1.sql", "schema-2.sql"})
  void everyKindOfRowOfSchema1KeepsItsMeaning(String dump) throws Exception {
    Filter ofLedger = Filter.all().consumer(ReleaseDump.CONSUMER);
    try (Rig rig = new Rig(Broker.KAFKA, restore(dump));
        Rig fresh = new Rig(Broker.KAFKA)) {
      Triage triage = rig.store.triage();
      assertThat(rig.query(SHAPE))
          .as("the migrated schema is the one that a new database gets")
          .isEqualTo(fresh.query(SHAPE));
      assertThat(triage.list(ofLedger, 0, 100).items())
          .extracting(
              dead ->
                  (dead.key() == null ? "-" : new String(dead.key(), UTF_8))
                      + " "
                      + dead.kind().label()
                      + " "
                      + dead.verdict().label())
          .containsExactlyInAnyOrder(
              "other conflict unsafe",
              "crashing crash needs-fix",
              "exhausted transient safe",
              "buggy unexpected needs-fix",
              "doubtful in-doubt unsafe",
              "passed permanent safe",
              "edited permanent safe",
              "ruled permanent unsafe",
              "tombstone permanent safe",
              "- undecodable needs-fix",
              "old imported unsafe");
      assertThat(triage.audit(ReleaseDump.CONSUMER, 0, 100).items()).hasSize(8);
      assertThat(triage.setAside(null, 0, 100).items()).hasSize(1);

      ReleaseDump.createTopic(ReleaseDump.EVENTS, 1);
      rig.execute(MAKE_DUE);
      Operator operator = triage.as("on-call");
      operator.resume(ReleaseDump.CONSUMER, "upgraded");
      rig.start(
          ReleaseDump.consumer(rig, StoredReleasesTest::book)
              .publishesTo(
                  KafkaDestination.builder()
                      .bootstrapServers(Servers.bootstrapServers())
                      .topic(ReleaseDump.EVENTS)
                      .build()));
      new Channel(Broker.KAFKA, ReleaseDump.TOPIC)
          .send(List.of("done-1", "discarded-bad", "redriven-bad", "waiting-3"), Rig::keyOf);
      operator.confirm(operator.plan(ofLedger, RedriveOptions.defaults()).id().orElseThrow(), "go");

      Rig.await(() -> assertThat(rig.counted("duplicate")).isEqualTo(3));
      rig.awaitLedger(
          "waiting-1 receipt-7",
          "waiting-2",
          "waiting-3",
          "leased-1",
          "exhausted-1",
          "passed-bad",
          "edited-bad/mended",
          "tombstone");
      Rig.await(
          () ->
              assertThat(
                      rig.query(
                          "select 1 from backstop.outbox where set_aside_at is null and consumer_id = 1"))
                  .isEmpty());
    }
  }

  @Test
  void everyKindOfRowOfSchema2KeepsItsMeaning() throws Exception {
    try (Rig rig = new Rig(Broker.KAFKA, restore("schema-2.sql"))) {
      PostgresStore store = RowsOfSchema2.withKey(rig);
      assertShowsSchema2(store.triage());

      rig.execute(MAKE_DUE);
      Operator operator = store.triage().as("on-call");
      operator.resume(CARDS, "upgraded");
      // Its records are not in this Kafka. The one that it has parked still runs.
      store.triage().replays(CARDS, 100).stream()
          .filter(replay -> replay.kind() == Redrive.Kind.REPROCESS)
          .forEach(replay -> operator.cancel(replay.id(), "its topic is gone"));
      RecordingDestination events = new RecordingDestination(ReleaseDump.EVENTS);
      Destination named = ReleaseDump.events(events::open);
      rig.closing(Outbox.builder(RowsOfSchema2.OUTBOX).store(rig.store).publishesTo(named).build())
          .start();
      rig.start(
          RowsOfSchema2.cards(CARDS, store, StoredReleasesTest::book)
              .publishesTo(named)
              .meterRegistry(rig.meters));
      RowsOfSchema2.send("done-1", "done-1 resent", "ignored-1", "expired-1", "edited-bad");
      Filter edited = Filter.all().consumer(CARDS).key("buggy");
      operator.confirm(operator.plan(edited, RedriveOptions.defaults()).id().orElseThrow(), "go");

      Rig.await(() -> assertThat(rig.counted("duplicate")).isEqualTo(5));
      rig.awaitLedger(
          "deferred-1",
          "waiting-1 receipt-8",
          "again-1 once more",
          "canary-bad",
          "held-bad",
          "held-2",
          "buggy-1/mended");
      Rig.await(
          () ->
              assertThat(events.messages())
                  .extracting(message -> new String(message.payload(), UTF_8))
                  .containsExactlyInAnyOrder("card booked", "card timer", "placed", "unpaid"));
    }
  }

  private static void assertShowsSchema2(Triage triage) {
    Filter ofCards = Filter.all().consumer(CARDS);
    assertThat(triage.status())
        .extracting(ConsumerStatus::consumer)
        .containsExactlyInAnyOrder(ReleaseDump.CONSUMER, CARDS, "broken", RowsOfSchema2.OUTBOX);
    assertThat(triage.list(ofCards, 0, 100).items())
        .extracting(dead -> new String(dead.key(), UTF_8) + " " + dead.verdict().label())
        .containsExactlyInAnyOrder("other unsafe", "doubtful unsafe", "buggy safe", "held safe");
    DeadLetter buggy = triage.list(ofCards.key("buggy"), 0, 1).items().get(0);
    assertThat(buggy.reason()).contains("a bug in buggy-1");
    assertThat(triage.editsOf(buggy.id())).hasSize(1);
    assertThat(triage.auditOf(buggy.id()))
        .extracting(AuditEntry::action)
        .contains(Action.EDIT, Action.VIEW, Action.EXPORT);
    assertThat(triage.audit(null, 0, 100).items())
        .extracting(AuditEntry::action)
        .contains(Action.RENAME, Action.RETIRE, Action.SEARCH, Action.REHEARSE, Action.RECONCILE);
    long doubtful = triage.list(ofCards.key("doubtful"), 0, 1).items().get(0).id();
    assertThat(triage.payload(doubtful).readableView()).isEqualTo("view of doubtful-1");

    List<Redrive> replays = triage.replays(CARDS, 100);
    assertThat(replays)
        .extracting(replay -> replay.kind().label() + " " + replay.state().label())
        .containsExactly(
            "redrive canary",
            "reprocess canary",
            "reconciliation finished",
            "rehearsal finished",
            "redrive finished");
    assertThat(triage.reconciliation(replays.get(2).id()).count(Standing.IGNORED)).isOne();
    assertThat(triage.rehearsal(replays.get(3).id()).writes()).isNotEmpty();
  }

  @Test
  void migrationThatWaitsForABackupLetsOthersUseTheTables() throws Exception {
    String url = restore("schema-1.sql");
    try (Connection backup = DriverManager.getConnection(url);
        Connection consumer = DriverManager.getConnection(url);
        Statement dump = backup.createStatement();
        Statement work = consumer.createStatement()) {
      backup.setAutoCommit(false);
      dump.execute("lock table backstop.message in access share mode");
      CompletableFuture<Void> migration =
          CompletableFuture.runAsync(() -> PostgresStore.open(url).close());
      String waiting =
          "select from pg_locks where relation = 'backstop.inbox'::regclass and mode = 'AccessExclusiveLock'";
      Rig.await(() -> assertThat(work.executeQuery(waiting).next()).isTrue());

      work.execute("set lock_timeout = '20s'");
      assertThat(work.executeUpdate("update backstop.inbox set digest = digest")).isPositive();
      assertThat(migration).isNotDone();

      backup.commit();
      migration.get();
      assertThat(work.executeQuery("select from backstop.migration where version = 2").next())
          .isTrue();
    }
  }

  private static void book(Message<String> message, HandlerContext ctx) {
    if (message.isTombstone()) {
      ctx.writeOnCommit(
          Rig.BOOK,
          message.headers().equals(ReleaseDump.HEADERS)
              ? "tombstone"
              : "tombstone without its headers");
    } else if (message.payload().equals("waiting-1")) {
      ctx.writeOnCommit(
          Rig.BOOK,
          "waiting-1 "
              + ctx.callAtMostOnce(
                  ReleaseDump.PSP, "charge", String.class, key -> "charged again"));
    } else {
      ctx.writeOnCommit(Rig.BOOK, message.payload() + (ctx.reprocessing() ? " once more" : ""));
    }
  }

  private static String restore(String dump) throws Exception {
    String url = Servers.createDatabase();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(Files.readString(Path.of("src/test/resources/releases", dump)));
    }
    return url;
  }
}
