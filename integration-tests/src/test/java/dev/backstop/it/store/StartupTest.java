package dev.backstop.it.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.BackstopException;
import dev.backstop.Decoder;
import dev.backstop.Ordering;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.postgres.Migrations;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.Source;
import dev.backstop.testkit.internal.FaultProxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** Migrations, and what a wrong setting says at start. */
class StartupTest {
  @Test
  void manyInstancesCanMigrateAtOnce() {
    String url = Servers.createDatabase();
    ExecutorService instances = Executors.newFixedThreadPool(6);
    CyclicBarrier together = new CyclicBarrier(6);

    List<CompletableFuture<Void>> opened =
        IntStream.range(0, 6)
            .mapToObj(
                i ->
                    CompletableFuture.runAsync(
                        () -> {
                          Assertions.assertThatCode(together::await).doesNotThrowAnyException();
                          PostgresStore.builder().url(url).schema("order").build().close();
                        },
                        instances))
            .toList();
    opened.forEach(CompletableFuture::join);
    instances.shutdown();

    try (Rig rig = new Rig(Broker.SQS_STANDARD, url)) {
      assertThat(rig.query("select version from \"order\".migration")).containsExactly("1", "2");
    }
  }

  @Test
  void aNewerSchemaIsRefusedAndValidateChangesNothing() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      assertThatThrownBy(
              () ->
                  PostgresStore.builder()
                      .url(rig.url)
                      .schema("other")
                      .migrations(Migrations.VALIDATE)
                      .build())
          .hasMessageContaining("no Backstop tables in schema other");
      assertThat(rig.query("select 1 from pg_namespace where nspname = 'other'")).isEmpty();

      rig.execute("insert into backstop.migration values (999)");
      assertThatThrownBy(() -> PostgresStore.open(rig.url))
          .isInstanceOf(BackstopException.class)
          .hasMessageContaining("version 999, newer than this code");
    }
  }

  @Test
  void aWrongAddressDatabaseOrUserIsNamedWithoutThePassword() {
    String server = "127.0.0.1:" + Servers.postgresPort();
    try (FaultProxy closed = FaultProxy.start(Servers.postgresPort())) {
      closed.refuse();
      Map<String, String> expected =
          Map.of(
              "postgres://postgres:hunter2@127.0.0.1:" + closed.port() + "/shop",
              "127.0.0.1:" + closed.port() + "/shop",
              "postgres://nobody:hunter2@" + server + "/postgres",
              "Check the user and the password",
              "jdbc:postgresql://127.0.0.1:port/shop?password=hunter2",
              "URL is malformed",
              "mysql://root:hunter2@" + server + "/shop",
              "URL is malformed");
      expected.forEach(
          (url, message) ->
              assertThatThrownBy(() -> PostgresStore.open(url))
                  .isInstanceOf(BackstopException.class)
                  .hasMessageContaining(message)
                  .hasMessageNotContaining("hunter2"));
    }
    assertThatThrownBy(
            () ->
                PostgresStore.open(Servers.createDatabase().replaceFirst("/\\w+\\?", "/missing?")))
        .hasMessageContaining("Create the database");
  }

  @Test
  void contradictorySettingsAreNamedTogether() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      assertThatThrownBy(() -> rig.consumer(Rig.BOOKING).ordering(Ordering.KEY).build())
          .hasMessageContaining("standard queue has no order");
      assertThatThrownBy(() -> rig.consumer(Rig.BOOKING).replayWindow(Duration.ofDays(15)).build())
          .hasMessageContainingAll("replayWindow (PT360H)", "retention (PT336H)");
      assertThatThrownBy(() -> rig.consumer(Rig.BOOKING).maxInFlight(8).build())
          .hasMessageContainingAll("concurrency (64)", "maxInFlight (8)");
      assertThatThrownBy(() -> BackstopConsumer.builder("ledger", Decoder.text()).build())
          .hasMessageContaining("has no source");
    }
  }

  @Test
  void aConsumerThatCannotStartLeavesNoThreadBehind() {
    try (Rig rig = new Rig(Broker.SQS_STANDARD)) {
      Source missing = new Channel(Broker.SQS_STANDARD, rig.channel.address + "-missing").source();

      assertThatThrownBy(() -> rig.start(rig.consumer(Rig.BOOKING).source(missing)))
          .isInstanceOf(BackstopException.class);

      Rig.await(
          () ->
              assertThat(Thread.getAllStackTraces().keySet())
                  .noneMatch(thread -> thread.getName().startsWith("backstop-" + rig.name + "-")));
    }
  }
}
