package dev.backstop.it.support;

import dev.backstop.testkit.LocalKafka;
import dev.backstop.testkit.LocalPostgres;
import dev.backstop.testkit.LocalSqs;
import dev.backstop.testkit.internal.Databases;
import dev.backstop.testkit.internal.Queues;
import dev.backstop.testkit.internal.Topics;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.services.sqs.SqsClient;

/**
 * The servers that all tests in this JVM share. Each starts on first use and ends with the JVM.
 *
 * <p>They come from the testkit, or with {@code -Pcontainers} from Testcontainers. A test that
 * stops a server starts its own, or puts a {@code FaultProxy} in front of the shared one.
 *
 * <p>{@code -Dbackstop.postgres.options=a=1&b=2} adds JDBC options to every database's URL, and
 * {@code -Dbackstop.postgres.settings=a=1&b=2} gives every database those default settings. With
 * {@code -Dbackstop.citus=URL}, every database is a {@link Citus} cluster.
 */
public final class Servers {
  static final boolean CONTAINERS = Boolean.getBoolean("backstop.containers");
  private static final String MOTO = System.getProperty("backstop.moto", "");
  private static final AtomicInteger NAMES = new AtomicInteger();

  private Servers() {}

  /** Creates an empty database and returns its JDBC URL, which has a query string. */
  public static String createDatabase() {
    String url =
        Citus.isForAllTests()
            ? Citus.createDatabase()
            : Postgres.URL.replace("/postgres?", "/" + Databases.create(Postgres.URL) + "?");
    String name = nameIn(url);
    for (String setting : pairs("backstop.postgres.settings")) {
      administer("alter database %s set %s'".formatted(name, setting.replaceFirst("=", " = '")));
    }
    return pairs("backstop.postgres.options").stream()
        .reduce(url, (before, option) -> before + "&" + option);
  }

  /** Drops it now, while its files are cheap to delete. */
  public static void dropDatabase(String url) throws SQLException {
    if (Citus.isForAllTests()) {
      Citus.dropDatabase(url);
    } else {
      administer("drop database " + nameIn(url) + " with (force)");
    }
  }

  static String nameIn(String url) {
    return url.replaceFirst(".*/(\\w+)\\?.*", "$1");
  }

  private static List<String> pairs(String property) {
    String value = System.getProperty(property, "");
    return value.isEmpty() ? List.of() : List.of(value.split("&"));
  }

  private static void administer(String sql) {
    try (Connection connection = DriverManager.getConnection(Postgres.URL);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public static int postgresPort() {
    return URI.create(Postgres.URL.substring("jdbc:".length())).getPort();
  }

  public static String bootstrapServers() {
    return Kafka.BOOTSTRAP_SERVERS;
  }

  /** Creates a topic and returns its name, which no other test uses. */
  public static String createTopic(int partitions) {
    return createTopic(partitions, Map.of());
  }

  public static String createTopic(int partitions, Map<String, String> config) {
    String name = uniqueName("topic");
    Topics.create(bootstrapServers(), name, partitions, config);
    return name;
  }

  /** For {@link Queues#newClient}, in a test that needs a client of its own. */
  public static URI sqsEndpoint() {
    return Sqs.ENDPOINT;
  }

  /**
   * Whether {@code -Dbackstop.moto=URL} has put a running moto, which has SNS too, in SQS's place.
   */
  public static boolean sqsIsMoto() {
    return !MOTO.isEmpty();
  }

  /** Returns the shared client. Do not close it. */
  public static SqsClient sqsClient() {
    return Sqs.CLIENT;
  }

  /** Creates a standard queue that no other test uses, and returns its URL. */
  public static String createQueue() {
    return createQueue(Map.of());
  }

  public static String createQueue(Map<String, String> attributes) {
    return Queues.create(sqsClient(), uniqueName("queue"), attributes);
  }

  /** Creates a FIFO queue that no other test uses, and returns its URL. */
  public static String createFifoQueue() {
    return createFifoQueue(Map.of());
  }

  public static String createFifoQueue(Map<String, String> attributes) {
    return Queues.create(sqsClient(), uniqueName("queue") + ".fifo", attributes);
  }

  /** Returns a name that is unique on these servers, for a consumer group, say. */
  public static String uniqueName(String prefix) {
    return prefix + "-" + NAMES.incrementAndGet();
  }

  private static final class Postgres {
    static final String URL =
        Citus.isForAllTests()
            ? Citus.coordinatorUrl()
            : CONTAINERS ? Containers.postgres() : LocalPostgres.start().jdbcUrl();
  }

  private static final class Kafka {
    static final String BOOTSTRAP_SERVERS =
        CONTAINERS ? Containers.kafka() : LocalKafka.start().bootstrapServers();
  }

  private static final class Sqs {
    static final URI ENDPOINT =
        sqsIsMoto()
            ? URI.create(MOTO)
            : CONTAINERS ? Containers.sqs() : LocalSqs.start().endpoint();
    static final SqsClient CLIENT = Queues.newClient(ENDPOINT);
  }
}
