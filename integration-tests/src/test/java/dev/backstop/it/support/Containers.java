package dev.backstop.it.support;

import java.net.URI;
import java.util.List;
import org.testcontainers.containers.Network;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.localstack.LocalStackContainer;
import org.testcontainers.postgresql.PostgreSQLContainer;
import org.testcontainers.utility.DockerImageName;

/** Starts the servers in Docker, set up as the testkit's are. Testcontainers removes them. */
final class Containers {
  private Containers() {}

  /** Returns the JDBC URL of the {@code postgres} database. */
  static String postgres() {
    PostgreSQLContainer postgres =
        new PostgreSQLContainer("postgres:18")
            .withDatabaseName("postgres")
            .withUsername("postgres")
            .withEnv("POSTGRES_HOST_AUTH_METHOD", "trust")
            .withCommand("postgres", "-c", "fsync=off", "-c", "max_connections=300");
    postgres.start();
    return "jdbc:postgresql://%s:%s/postgres?user=postgres"
        .formatted(postgres.getHost(), postgres.getMappedPort(PostgreSQLContainer.POSTGRESQL_PORT));
  }

  /** Starts a coordinator and two workers, and returns the JDBC URL of the coordinator. */
  static String citus() {
    Network network = Network.newNetwork();
    PostgreSQLContainer coordinator = citusNode(network, "coordinator");
    String url =
        "jdbc:postgresql://%s:%s/postgres?user=postgres"
            .formatted(
                coordinator.getHost(),
                coordinator.getMappedPort(PostgreSQLContainer.POSTGRESQL_PORT));
    Citus.query(url, "select citus_set_coordinator_host('coordinator', 5432)");
    for (String worker : List.of("worker1", "worker2")) {
      citusNode(network, worker);
      Citus.query(url, "select citus_add_node('%s', 5432)".formatted(worker));
    }
    return url;
  }

  /** The image loads Citus, and creates the extension in the first database. */
  private static PostgreSQLContainer citusNode(Network network, String name) {
    PostgreSQLContainer node =
        new PostgreSQLContainer(
                DockerImageName.parse("citusdata/citus:13.2").asCompatibleSubstituteFor("postgres"))
            .withDatabaseName("postgres")
            .withUsername("postgres")
            .withEnv("POSTGRES_HOST_AUTH_METHOD", "trust")
            .withNetwork(network)
            .withNetworkAliases(name)
            .withCommand(
                "postgres -c fsync=off -c max_connections=300 -c max_worker_processes=100"
                    + " -c citus.recover_2pc_interval=2s -c citus.enable_statistics_collection=off");
    node.start();
    return node;
  }

  /** Returns the bootstrap servers. */
  static String kafka() {
    KafkaContainer kafka =
        new KafkaContainer("apache/kafka:4.3.1")
            .withEnv("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false")
            .withEnv("KAFKA_MESSAGE_MAX_BYTES", Integer.toString(64 << 20))
            .withEnv("KAFKA_GROUP_MIN_SESSION_TIMEOUT_MS", "500")
            .withEnv("KAFKA_GROUP_CONSUMER_MIN_HEARTBEAT_INTERVAL_MS", "100")
            .withEnv("KAFKA_GROUP_CONSUMER_HEARTBEAT_INTERVAL_MS", "500")
            .withEnv("KAFKA_GROUP_CONSUMER_MIN_SESSION_TIMEOUT_MS", "1000")
            .withEnv("KAFKA_GROUP_CONSUMER_SESSION_TIMEOUT_MS", "10000");
    kafka.start();
    return kafka.getBootstrapServers();
  }

  /** Returns the SQS endpoint. */
  static URI sqs() {
    // Later tags need an account.
    LocalStackContainer localStack =
        new LocalStackContainer("localstack/localstack:4.14.0")
            .withServices("sqs")
            .withEnv("SQS_ENDPOINT_STRATEGY", "dynamic");
    localStack.start();
    return localStack.getEndpoint();
  }
}
