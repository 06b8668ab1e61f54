package dev.backstop.it.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.testkit.internal.Topics;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Triage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a release stored opens, whole, in this code. */
class StoredReleasesTest {
  private static final String SHAPE =
      """
      select concat_ws(' ', table_name, column_name, udt_name, is_nullable, column_default)
      from information_schema.columns where table_schema = 'backstop'
      union all select indexdef from pg_indexes where schemaname = 'backstop'
      order by 1""";

  @Test
  void schema1MigratesAndEveryKindOfRowKeepsItsMeaning() throws Exception {
    try (Rig rig = new Rig(Broker.KAFKA, restore("schema-1.sql"));
        Rig fresh = new Rig(Broker.KAFKA)) {
      Triage triage = rig.store.triage();
      assertThat(rig.query(SHAPE))
          .as("the migrated schema is the one that a new database gets")
          .isEqualTo(fresh.query(SHAPE));
      assertThat(triage.list(Filter.all(), 0, 100).items())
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
      assertThat(triage.audit(null, 0, 100).items()).hasSize(8);
      assertThat(triage.setAside(null, 0, 100).items()).hasSize(1);

      Topics.create(Servers.bootstrapServers(), ReleaseDump.EVENTS, 1, Map.of());
      rig.execute(
          "update backstop.message set due_at = now(); update backstop.key set due_at = now(); update backstop.relay set expires_at = now()");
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
      operator.confirm(
          operator.plan(Filter.all(), RedriveOptions.defaults()).id().orElseThrow(), "go");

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
              assertThat(rig.query("select 1 from backstop.outbox where set_aside_at is null"))
                  .isEmpty());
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
      ctx.writeOnCommit(Rig.BOOK, message.payload());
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
