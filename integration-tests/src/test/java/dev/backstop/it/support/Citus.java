package dev.backstop.it.support;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.backstop.postgres.PostgresStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;

/**
 * A Citus cluster that is running already. {@code -Dbackstop.citus=URL} gives the JDBC URL of its
 * coordinator's database {@code postgres}, which must know the workers. With {@code -Pcontainers},
 * the cluster comes from Citus's image if that property is missing or is {@code image}.
 */
public final class Citus {
  private static final String GIVEN = System.getProperty("backstop.citus", "");
  // Enough to spread over three workers, and quicker to create than the usual 32.
  private static final int SHARDS = 6;

  /** A worker, by the address at which the coordinator reaches it. */
  public record Node(String host, int port) {}

  private Citus() {}

  /** Whether there is a cluster for the tests that need one. */
  public static boolean isAvailable() {
    return isForAllTests() || Servers.CONTAINERS;
  }

  /** Whether the cluster takes the place of the shared PostgreSQL. */
  static boolean isForAllTests() {
    return !GIVEN.isEmpty();
  }

  public static String coordinatorUrl() {
    return Cluster.URL;
  }

  public static List<Node> workers() {
    return Cluster.WORKERS;
  }

  /** Creates an empty database on every node, and returns its URL on the coordinator. */
  public static String createDatabase() {
    return createDatabase(workers());
  }

  /** The same, for a cluster of these workers. */
  public static String createDatabase(List<Node> workers) {
    String name = "db_" + UUID.randomUUID().toString().replace("-", "").substring(0, 12);
    query(Cluster.URL, "create database " + name);
    query(Cluster.URL, "alter database %s set citus.shard_count = %d".formatted(name, SHARDS));
    String url = Cluster.URL.replace("/postgres?", "/" + name + "?");
    query(url, "create extension citus");
    workers.forEach(worker -> addWorker(url, worker));
    return url;
  }

  /** One at a time, since Citus copies the roles to it, and all databases share those. */
  public static synchronized void addWorker(String url, Node worker) {
    runOn(worker, Cluster.URL, "create database " + Servers.nameIn(url));
    runOn(worker, url, "create extension citus");
    query(url, "select citus_add_node('%s', %d)".formatted(worker.host(), worker.port()));
  }

  public static void dropDatabase(String url) {
    List<Node> workers = workersOf(url);
    String drop = "drop database " + Servers.nameIn(url) + " with (force)";
    query(Cluster.URL, drop);
    // Citus's daemon for a database may connect anew while it is being dropped.
    workers.forEach(
        worker ->
            Rig.await(
                () ->
                    assertThatCode(() -> runOn(worker, Cluster.URL, drop))
                        .doesNotThrowAnyException()));
  }

  /** Distributes the inbox of the store in this database, which may be empty. */
  public static void distributeStore(String url) {
    PostgresStore.builder().url(url).distribute();
  }

  /** Whether this database is part of a cluster. */
  public static boolean holds(String url) {
    return isAvailable()
        && !query(url, "select 1 from pg_extension where extname = 'citus'").isEmpty();
  }

  /** The first column of each row, as text. */
  public static List<String> query(String url, String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return Rig.firstColumn(statement);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** By way of the coordinator, since a container's workers have no address outside. */
  private static void runOn(Node worker, String url, String sql) {
    List<String> errors =
        query(
            url,
            "select result from master_run_on_worker(array['%s'], array[%d], array['%s'], false) where not success"
                .formatted(worker.host(), worker.port(), sql));
    if (!errors.isEmpty()) {
      throw new IllegalStateException(worker + " could not " + sql + ": " + errors);
    }
  }

  private static List<Node> workersOf(String url) {
    return query(
            url,
            "select nodename || ' ' || nodeport from pg_dist_node where groupid > 0 order by nodeid")
        .stream()
        .map(node -> node.split(" ", 2))
        .map(parts -> new Node(parts[0], Integer.parseInt(parts[1])))
        .toList();
  }

  private static final class Cluster {
    static final String URL = GIVEN.startsWith("jdbc:") ? GIVEN : Containers.citus();
    static final List<Node> WORKERS = workersOf(URL);
  }
}
