package dev.backstop.it.citus;

import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Citus;
import dev.backstop.it.support.Rig;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Loopback;
import java.util.List;

/** A rig whose coordinator reaches each worker through a proxy, in which a test catches a phase. */
final class ProxiedCluster implements AutoCloseable {
  static final String FIRST_PHASE = "PREPARE TRANSACTION";
  static final String SECOND_PHASE = "COMMIT PREPARED";

  final List<FaultProxy> workers =
      Citus.workers().stream().map(worker -> FaultProxy.start(worker.port())).toList();
  final Rig rig =
      new Rig(
          Broker.KAFKA,
          Citus.createDatabase(
              workers.stream().map(proxy -> new Citus.Node(Loopback.HOST, proxy.port())).toList()));

  ProxiedCluster() {
    if (!rig.query("show citus.node_conninfo").get(0).contains("sslmode=disable")) {
      close();
      throw new IllegalStateException(
          "A proxy cannot read TLS. Set citus.node_conninfo = 'sslmode=disable' on the coordinator.");
    }
  }

  /** Whether there is a cluster whose workers are on this machine. */
  static boolean isPossible() {
    return Citus.isAvailable()
        && Citus.workers().stream().allMatch(worker -> worker.host().equals(Loopback.HOST));
  }

  /** The worker that has the rows of this table with this value. */
  FaultProxy workerOf(String table, Object value) {
    String port =
        rig.query(
                "select nodeport from pg_dist_shard_placement where shardid = get_shard_id_for_distribution_column('%s', '%s')"
                    .formatted(table, value))
            .get(0);
    return workers.stream()
        .filter(proxy -> proxy.port() == Integer.parseInt(port))
        .findAny()
        .orElseThrow();
  }

  /** A database with a prepared transaction could not be dropped. */
  @Override
  public void close() {
    rig.close();
    rig.execute("select recover_prepared_transactions()");
    Citus.dropDatabase(rig.url);
    workers.forEach(FaultProxy::close);
  }
}
