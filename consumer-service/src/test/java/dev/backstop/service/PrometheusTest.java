package dev.backstop.service;

import static dev.backstop.service.Servers.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.backstop.postgres.PostgresStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("prometheus")
class PrometheusTest {
  private static final Path OPS = Path.of(System.getProperty("backstop.root"), "ops");

  @Test
  void everyRulePassesItsUnitTest() throws Exception {
    Process promtool =
        new ProcessBuilder(
                "promtool", "test", "rules", OPS.resolve("prometheus/rules.test.yml").toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(promtool.getInputStream().readAllBytes(), UTF_8);
    assertThat(promtool.waitFor()).as(output).isZero();
  }

  @Test
  void depthAlertFiresAndClearsAfterARedrive(@TempDir Path directory) throws Exception {
    Example example = new Example();
    int port = freePort();
    try (PostgresStore store = PostgresStore.open(example.url);
        ServiceProcess service = example.start(directory, example.url)) {
      service.awaitReady();
      Process prometheus = startPrometheus(directory, port, service.port());
      try {
        String depth = "consumer:backstop_dead_letters:sum{consumer='bank-payments'}";
        String alert = "ALERTS{alertname='BackstopDeadLettersHigh',consumer='bank-payments'%s}";
        await(() -> assertThat(values(port, depth)).containsExactly("0"));
        assertThat(values(port, alert.formatted(""))).isEmpty();

        IntStream.rangeClosed(1, 101).forEach(i -> example.payByBank("CHF", "p" + i));
        await(() -> assertThat(values(port, alert.formatted(",alertstate='firing'"))).hasSize(1));

        example.acceptEveryCurrency();
        Servers.markFixedAndRedrive(store.triage(), "bank-payments");
        await(() -> assertThat(values(port, depth)).containsExactly("0"));
        await(() -> assertThat(values(port, alert.formatted(""))).isEmpty());
        assertThat(example.ledger()).filteredOn(id -> id.startsWith("p")).hasSize(101);

        JsonNode dashboard =
            ServiceProcess.JSON.readTree(OPS.resolve("grafana/dashboards/backstop.json").toFile());
        assertThat(dashboard.findValuesAsText("expr"))
            .isNotEmpty()
            .allSatisfy(
                panel ->
                    values(
                        port, panel.replace("$consumer", ".+").replace("$__rate_interval", "1m")));
      } finally {
        prometheus.destroyForcibly().waitFor();
      }
    }
  }

  /** With the shipped rules, their waits cut to two seconds. */
  private static Process startPrometheus(Path directory, int port, int target) throws IOException {
    Files.writeString(
        directory.resolve("rules.yml"),
        Files.readString(OPS.resolve("prometheus/rules.yml")).replaceAll("for: \\w+", "for: 2s"));
    Files.writeString(
        directory.resolve("prometheus.yml"),
        Files.readString(OPS.resolve("prometheus/prometheus.yml"))
            .replace("5s", "1s")
            .replace("service:9464", "127.0.0.1:" + target));
    return new ProcessBuilder(
            "prometheus",
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=data",
            "--web.listen-address=127.0.0.1:" + port)
        .directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("prometheus.log").toFile())
        .start();
  }

  /** Fails unless Prometheus accepts the query. */
  private static List<String> values(int port, String query) throws Exception {
    try {
      var reply =
          ServiceProcess.get(port, "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8));
      assertThat(reply.statusCode()).as("%s: %s", query, reply.body()).isEqualTo(200);
      return ServiceProcess.JSON.readTree(reply.body()).findValues("value").stream()
          .map(sample -> sample.get(1).asText())
          .toList();
    } catch (IOException e) {
      throw new AssertionError("Prometheus is not listening", e);
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      return socket.getLocalPort();
    }
  }
}
