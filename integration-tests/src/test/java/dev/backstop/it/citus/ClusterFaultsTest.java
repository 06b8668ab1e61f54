package dev.backstop.it.citus;

import static dev.backstop.it.citus.ProxiedCluster.FIRST_PHASE;
import static dev.backstop.it.citus.ProxiedCluster.SECOND_PHASE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.it.support.Citus;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Loopback;
import dev.backstop.testkit.internal.Trap;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Nodes die and are added under load, and nothing is lost, doubled or reordered.
 *
 * <p>{@code -Dbackstop.citus.control=PROGRAM} names a program that takes {@code kill PORT} and
 * {@code start PORT}, and returns when it has done that to the node. {@code
 * -Dbackstop.citus.spare=PORT} names a further server with Citus loaded.
 */
@Tag("citus")
@Isolated
@EnabledIf("dev.backstop.it.citus.ProxiedCluster#isPossible")
@EnabledIfSystemProperty(named = "backstop.citus.control", matches = ".+")
class ClusterFaultsTest {
  private final ProxiedCluster cluster = new ProxiedCluster();
  private final Rig rig = cluster.rig;
  private final Load load = new Load(rig);

  @AfterEach
  void close() {
    cluster.close();
  }

  @Test
  void aWorkerIsKilledAtAnyMomentAndBetweenThePhases() throws Exception {
    load.awaitProgress();
    killAndRestart(Citus.workers().get(0).port(), () -> {});

    load.awaitProgress();
    Trap decided = cluster.workers.get(1).holdBefore("balance", SECOND_PHASE);
    decided.awaitSprung();
    killAndRestart(Citus.workers().get(1).port(), decided::cut);

    load.finish();
  }

  @Test
  void theCoordinatorIsKilledBetweenThePhasesBeforeAndAfterItHasDecided() throws Exception {
    for (FaultProxy worker : cluster.workers) {
      load.awaitProgress();
      killCoordinatorAt(worker.holdAfter("UPDATE public.balance", FIRST_PHASE));
      load.awaitProgress();
      killCoordinatorAt(worker.holdBefore("UPDATE public.balance", SECOND_PHASE));
    }

    load.finish();
  }

  @Test
  @EnabledIfSystemProperty(named = "backstop.citus.spare", matches = "\\d+")
  void aWorkerIsAddedAndTheShardsAreRebalanced() {
    int spare = Integer.getInteger("backstop.citus.spare");
    load.awaitProgress();

    Citus.addWorker(rig.url, new Citus.Node(Loopback.HOST, spare));
    rig.execute(
        "select rebalance_table_shards(rebalance_strategy => 'by_shard_count', shard_transfer_mode => 'force_logical')");

    assertThat(rig.query("select distinct table_name from citus_shards where nodeport = ?", spare))
        .containsExactlyInAnyOrder("backstop.inbox", "ledger", "balance");
    load.finish();
  }

  private void killCoordinatorAt(Trap trap) throws Exception {
    trap.awaitSprung();
    killAndRestart(
        Servers.postgresPort(),
        () -> {
          trap.cut();
          assertThat(preparedOnWorkers()).as("the transactions that were left").isNotEmpty();
        });
  }

  private List<String> preparedOnWorkers() {
    return Citus.workers().stream()
        .map(worker -> rig.url.replace(":" + Servers.postgresPort(), ":" + worker.port()))
        .flatMap(url -> Citus.query(url, "select gid from pg_prepared_xacts").stream())
        .toList();
  }

  private void killAndRestart(int port, Runnable whileDead) throws Exception {
    control("kill", port);
    try {
      whileDead.run();
      Rig.await(() -> assertThat(rig.meters.get("backstop.store.up").gauge().value()).isZero());
    } finally {
      control("start", port);
    }
  }

  private static void control(String action, int port) throws IOException, InterruptedException {
    Process program =
        new ProcessBuilder(
                System.getProperty("backstop.citus.control"), action, Integer.toString(port))
            .redirectErrorStream(true)
            .start();
    String output = new String(program.getInputStream().readAllBytes(), UTF_8);
    assertThat(program.waitFor()).as("%s %d: %s", action, port, output).isZero();
  }
}
