package dev.backstop.it.citus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.BackstopException;
import dev.backstop.PermanentException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Citus;
import dev.backstop.it.support.Rig;
import dev.backstop.postgres.Migrations;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Found;
import dev.backstop.triage.Search;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Distributing a store, and refusing to. */
@Tag("citus")
@EnabledIf("dev.backstop.it.support.Citus#isAvailable")
class DistributionTest {
  private static final String INBOX = "select i::text from backstop.inbox i order by 1";

  private final String url = Citus.createDatabase();
  private final PostgresStore.Builder store = PostgresStore.builder().url(url);

  @AfterEach
  void drop() {
    Citus.dropDatabase(url);
  }

  @Test
  void aStoreThatHoldsDataKeepsItAndGoesOn() {
    try (Rig rig = new Rig(Broker.KAFKA, url, false)) {
      List<String> payloads = Rig.payloads(10, 5);
      BackstopConsumer before =
          rig.start(
              (message, ctx) -> {
                if (message.payload().equals("dead-1")) {
                  throw new PermanentException("not yet");
                }
                Rig.BOOKING.handle(message, ctx);
              });
      rig.send(payloads);
      rig.send("dead-1");
      rig.awaitIdle();
      assertThatThrownBy(store::distribute).hasMessageContaining("while these instances use");
      before.close();
      List<String> rows = rig.query(INBOX);

      assertThat(store.distribute()).isTrue();

      assertThat(rig.query(INBOX)).hasSize(51).isEqualTo(rows);
      assertThat(nodesOfInbox()).hasSize(2);
      assertThat(rig.query("select pg_relation_size('backstop.inbox')")).containsExactly("0");
      rig.start(Rig.BOOKING);
      assertThat(store.distribute()).as("a pipeline may repeat it beside consumers").isFalse();
      rig.send(payloads);
      rig.send("new-1");
      rig.redriveAll();
      rig.awaitIdle();
      rig.awaitLedger(Stream.concat(payloads.stream(), Stream.of("dead-1", "new-1")).toList());
      assertThat(rig.counted("duplicate")).isEqualTo(50);
    }
  }

  @Test
  void theFirstReleaseIsRefusedWhileItMayBeFrozenAndItsStoreIsThenMigrated() throws Exception {
    run(Files.readString(Path.of("src/test/resources/releases/schema-1.sql")));
    String identities = "select hash || ' ' || outcome from backstop.inbox order by 1";
    List<String> rows = run(identities);
    run("update backstop.instance set seen_at = now() - interval '10 minutes'");

    assertThatThrownBy(store::distribute)
        .isInstanceOf(BackstopException.class)
        .hasMessageContainingAll("0.1.0", "host/1");
    assertThatThrownBy(() -> run(store.distributionSql(1))).hasMessageContaining("host/1");
    assertThat(store.schemaVersion()).as("so that it can still restart").isEqualTo(1);

    run("delete from backstop.instance");
    run(store.distributionSql(1));
    assertThat(run(identities)).isNotEmpty().isEqualTo(rows);
    assertThat(nodesOfInbox()).hasSize(2);
    store.migrations(Migrations.VALIDATE).build().close();
  }

  @Test
  void thePrintedSqlDistributesAnEmptyDatabaseAndMayBeRepeated() {
    run(store.distributionSql(0));
    run(store.distributionSql(store.schemaVersion()));

    assertThat(nodesOfInbox()).hasSize(2);
    assertThat(store.distribute()).isFalse();
  }

  @Test
  void aProcessThatTakesTheInboxForPlainClaimsNothing() {
    store.distribute();

    assertThatThrownBy(
            () ->
                run(
                    "insert into backstop.inbox (hash, digest, consumer_id, outcome) values (gen_random_uuid(), 1, 1, 'done')"))
        .hasMessageContaining("restart it");
  }

  @Test
  void tablesThatWereDistributedWronglyAreRefusedByName() {
    store.build().close();
    run(
        "create table backstop.own (id int); select create_distributed_table('backstop.own', 'id')");
    run("select create_distributed_table('backstop.step', 'inbox_hash')");
    run("select create_reference_table('backstop.inbox')");
    String named = "but backstop.inbox is a reference table, backstop.step is distributed.";
    assertThatThrownBy(store::build).hasMessageContaining(named);
    assertThatThrownBy(store::distribute).hasMessageContaining(named);

    run("select undistribute_table('backstop.step'), undistribute_table('backstop.inbox')");
    run(
        "set citus.shard_replication_factor = 2; select create_distributed_table('backstop.inbox', 'hash')");
    assertThatThrownBy(store::build).hasMessageContaining("several copies of each shard");

    run("select undistribute_table('backstop.inbox')");
    run("select create_distributed_table('backstop.inbox', 'hash')");
    assertThatThrownBy(store::build).hasMessageContaining("distributed by hand");
    assertThat(store.distribute()).isTrue();
    store.build().close();
  }

  @Test
  void theExtensionWithoutWorkersLeavesAPlainStoreUsable() {
    String lone = Citus.createDatabase(List.of());
    try (Rig rig = new Rig(Broker.KAFKA, lone, false)) {
      assertThatThrownBy(PostgresStore.builder().url(lone)::distribute)
          .hasMessageContaining("no Citus workers");

      rig.start(Rig.BOOKING);
      rig.send("a-1");
      rig.awaitLedger("a-1");
    } finally {
      Citus.dropDatabase(lone);
    }
  }

  @Test
  void theShardCountCanBeChanged() {
    store.distribute();
    run("select alter_distributed_table('backstop.inbox', shard_count => 4)");

    try (Rig rig = new Rig(Broker.KAFKA, url)) {
      rig.start(Rig.BOOKING);
      rig.send("a-1", "a-1", "a-2");
      rig.awaitLedger("a-1", "a-2");
    }
  }

  @Test
  void theDocumentedRolesAreEnough() {
    String id = run("select current_database()").get(0);
    run(
        """
        create role owner_%1$s login; create role consumer_%1$s login; create role viewer_%1$s login;
        create schema backstop authorization owner_%1$s;
        grant usage on schema backstop to consumer_%1$s, viewer_%1$s;
        alter default privileges for role owner_%1$s in schema backstop
          grant select, insert, update, delete on tables to consumer_%1$s;
        alter default privileges for role owner_%1$s in schema backstop grant select on tables to viewer_%1$s"""
            .formatted(id));
    assertThat(as("owner_" + id).distribute()).isTrue();

    try (Rig rig = new Rig(Broker.KAFKA, url)) {
      rig.execute("grant insert on ledger to consumer_" + id);
      PostgresStore limited = rig.closing(as("consumer_" + id).build());
      PostgresStore viewer = rig.closing(as("viewer_" + id).build());
      rig.start(
          rig.consumer(
                  (message, ctx) -> {
                    if (message.payload().equals("b-1")) {
                      throw new PermanentException("refused");
                    }
                    Rig.BOOKING.handle(message, ctx);
                  })
              .store(limited));
      rig.send("a-1", "a-1", "b-1");
      rig.awaitIdle();

      rig.awaitLedger("a-1");
      assertThat(limited.triage().as("on-call").discard(Filter.all(), "unwanted")).isEqualTo(1);
      assertThat(viewer.triage().find(rig.name, new Search.ByIdempotencyKey("b-1")))
          .extracting(Found::state)
          .containsExactly(Found.State.DISCARDED);
    }
  }

  private PostgresStore.Builder as(String role) {
    return PostgresStore.builder()
        .url(url.replaceFirst("user=\\w+", "user=" + role))
        .migrations(Migrations.VALIDATE);
  }

  private List<String> nodesOfInbox() {
    return run(
        "select distinct groupid from pg_dist_shard join pg_dist_placement using (shardid) where logicalrelid = 'backstop.inbox'::regclass");
  }

  private List<String> run(String sql) {
    return Citus.query(url, sql);
  }
}
