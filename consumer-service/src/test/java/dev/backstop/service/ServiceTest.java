package dev.backstop.service;

import static dev.backstop.service.Servers.await;
import static dev.backstop.service.Servers.sql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.TinkJsonProtoKeysetFormat;
import com.google.crypto.tink.aead.AeadConfig;
import com.google.crypto.tink.aead.PredefinedAeadParameters;
import com.sun.net.httpserver.HttpServer;
import dev.backstop.BatchContext;
import dev.backstop.BatchHandler;
import dev.backstop.Message;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.postgres.TinkCipher;
import dev.backstop.triage.Filter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceTest {
  private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
  private static final String PARENT = "00f067aa0ba902b7";
  private static final Pattern METRIC = Pattern.compile("(?<![\\w:])backstop_[a-z_]+");

  private final String url = Servers.POSTGRES.createDatabase();
  private final String topic = "topic-" + UUID.randomUUID();
  @TempDir Path directory;

  @BeforeEach
  void createTopicsAndTable() throws SQLException {
    Servers.KAFKA.createTopic(topic, 1);
    Servers.KAFKA.createTopic(topic + "-out", 1);
    sql(url, "create table done (payload text)");
  }

  @Test
  void traceIsKeptThroughRetryAndRedrive() throws Exception {
    AtomicReference<String> exported = new AtomicReference<>("");
    HttpServer collector = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    collector.createContext(
        "/v1/traces",
        exchange -> {
          String spans = HexFormat.of().formatHex(exchange.getRequestBody().readAllBytes());
          exported.updateAndGet(earlier -> earlier + spans);
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    collector.start();
    try (PostgresStore store = PostgresStore.open(url);
        ServiceProcess service =
            start(
                Map.of(
                    "OTLP",
                    "http://127.0.0.1:%d/v1/traces".formatted(collector.getAddress().getPort())))) {
      var record = new ProducerRecord<>(topic, "k\"1", "retry-then-die");
      record.headers().add("traceparent", "00-%s-%s-01".formatted(TRACE, PARENT).getBytes(UTF_8));
      Servers.send(List.of(record));
      service.awaitReady();
      await(() -> assertThat(store.triage().list(Filter.all(), 0, 10).items()).hasSize(1));
      Servers.markFixedAndRedrive(store.triage(), "scripted");
      await(() -> assertThat(sql(url, "select payload from done")).hasSize(1));
      service.sigterm();
      assertThat(service.exitStatus()).isZero();

      List<JsonNode> runs = service.log("Handling");
      assertThat(runs)
          .extracting(line -> line.path("traceId").asText())
          .containsExactly(TRACE, TRACE, TRACE);
      assertThat(runs)
          .extracting(line -> line.path("spanId").asText())
          .doesNotHaveDuplicates()
          .allSatisfy(span -> assertThat(exported.get()).contains(span));
      assertThat(exported.get().split(PARENT, -1)).as("three spans name the parent").hasSize(4);
      JsonNode retry = runs.get(1);
      assertThat(retry.path("consumer").asText()).isEqualTo("scripted");
      assertThat(retry.path("key").asText()).isEqualTo("k\"1");
      assertThat(retry.path("origin").asText()).contains(topic);
      assertThat(retry.path("attempt").asText()).isEqualTo("2");
    } finally {
      collector.stop(0);
    }
  }

  @Test
  void rulesDashboardAndDocsNameExactlyWhatIsExported() throws Exception {
    String batches =
        """
          batches:
            handler: dev.backstop.service.ServiceTest$Receipts
            kafka:
              bootstrap-servers: ${KAFKA_BOOTSTRAP_SERVERS}
              topics: %s-out
            batch: {max-size: 10, max-wait: 5ms}
        """
            .formatted(topic);
    try (ServiceProcess service = start(Map.of("SHARED", "5"), batches)) {
      Servers.send(List.of(new ProducerRecord<>(topic, "effects")));
      service.awaitReady();
      await(
          () ->
              assertThat(sql(url, "select payload from done"))
                  .containsExactly("effects", "receipt"));
      String scrape = service.get("/metrics").body();

      Set<String> exported = names(scrape.replaceAll("(?m)^#.*", ""));
      for (String file :
          List.of(
              "ops/prometheus/rules.yml",
              "ops/grafana/dashboards/backstop.json",
              "docs/runbook.md")) {
        assertThat(names(read(file))).as(file).isNotEmpty().isSubsetOf(exported);
      }
      assertThat(families(names(read("docs/metrics.md")))).isEqualTo(families(exported));
      assertThat(service.get("/nowhere").statusCode()).isEqualTo(404);
    }
  }

  @Test
  void sigtermLetsARunningHandlerCommit() throws Exception {
    try (ServiceProcess service = start(Map.of())) {
      Servers.send(List.of(new ProducerRecord<>(topic, "wait")));
      service.awaitLog("Handling wait");
      service.sigterm();
      await(() -> assertThat(service.get("/health/ready").body()).contains("\"down\"", "stopping"));
      assertThat(service.get("/health/live").statusCode()).isEqualTo(200);
      assertThat(service.log("The handler is closed")).isEmpty();
      Files.createFile(directory.resolve("go"));

      assertThat(service.exitStatus()).isZero();
      assertThat(sql(url, "select payload from done")).containsExactly("wait");
      assertThat(service.log("The handler is closed")).hasSize(1);
    }
  }

  @Test
  void consumerThatStopsByItselfEndsTheServiceWithAFailure() throws Exception {
    Map<String, Object> usurper =
        Map.of(
            "bootstrap.servers",
            Servers.KAFKA.bootstrapServers(),
            "group.id",
            topic,
            "group.instance.id",
            "only");
    try (ServiceProcess service = start(Map.of());
        var twin =
            new KafkaConsumer<>(usurper, new StringDeserializer(), new StringDeserializer())) {
      Servers.send(List.of(new ProducerRecord<>(topic, "plain")));
      service.awaitLog("Handling plain");
      twin.subscribe(List.of(topic));
      await(
          () -> {
            twin.poll(Duration.ofMillis(100));
            assertThat(service.log("Consumer scripted is not running")).isNotEmpty();
          });

      assertThat(service.exitStatus()).isEqualTo(1);
    }
  }

  public static final class Receipts implements BatchHandler<String> {
    @Override
    public void handle(List<Message<String>> messages, BatchContext<String> ctx) {
      messages.forEach(
          message -> ctx.writeOnCommit("insert into done values (?)", message.payload()));
    }
  }

  @Test
  @Tag("lengthy")
  @SuppressWarnings("InlineMeInliner") // the replacements are only in the newest Tink
  void keysetInTheFileEncryptsWhatIsStored() throws Exception {
    AeadConfig.register();
    Path keyset =
        Files.writeString(
            directory.resolve("keyset.json"),
            TinkJsonProtoKeysetFormat.serializeKeyset(
                KeysetHandle.generateNew(PredefinedAeadParameters.AES256_GCM),
                InsecureSecretKeyAccess.get()));
    try (PostgresStore store =
            PostgresStore.builder().url(url).cipher(TinkCipher.fromKeyset(keyset)).build();
        ServiceProcess service = start(Map.of("KEYSET", keyset.toString()))) {
      Servers.send(List.of(new ProducerRecord<>(topic, "k", "retry-then-die")));
      service.awaitReady();
      await(() -> assertThat(store.triage().list(Filter.all(), 0, 10).items()).hasSize(1));

      assertThat(sql(url, "select encode(payload, 'escape') from backstop.message").toString())
          .doesNotContain("retry-then-die");
      long id = store.triage().list(Filter.all(), 0, 1).items().get(0).id();
      assertThat(store.triage().payload(id).original()).asString(UTF_8).isEqualTo("retry-then-die");
    }
  }

  private ServiceProcess start(Map<String, String> environment) throws IOException {
    return start(environment, "");
  }

  private ServiceProcess start(Map<String, String> environment, String moreConsumers)
      throws IOException {
    Path yaml = directory.resolve("consumer.yaml");
    Files.writeString(
        yaml,
        """
        http: {port: 0}
        tracing:
          otlp-endpoint: ${OTLP:-}
        store:
          url: %s
          connection-timeout: 1m
          keyset-file: ${KEYSET:-}
        consumers:
          scripted:
            handler: dev.backstop.service.ScriptedHandler
            kafka:
              bootstrap-servers: ${KAFKA_BOOTSTRAP_SERVERS}
              topics: %s
              group-id: %<s
              properties: {group.instance.id: only, default.api.timeout.ms: 60000}
            retry: {initial-delay: 10ms}
            messages-per-transaction: ${SHARED:-1}
            handler-timeout: 5m
            drain-timeout: 2m
            publishes-to:
              receipts: {topic: %<s-out}
        """
                .formatted(url, topic)
            + moreConsumers);
    return new ServiceProcess(yaml, directory, environment);
  }

  private static String read(String file) throws IOException {
    return Files.readString(Servers.ROOT.resolve(file));
  }

  private static Set<String> names(String text) {
    return METRIC
        .matcher(text)
        .results()
        .map(name -> name.group())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Set<String> families(Set<String> names) {
    return names.stream()
        .map(name -> name.replaceAll("_(seconds|size)_(bucket|count|sum|max)$", "_$1"))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
