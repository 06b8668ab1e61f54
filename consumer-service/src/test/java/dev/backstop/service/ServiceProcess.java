package dev.backstop.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The service in a JVM of its own. */
final class ServiceProcess implements AutoCloseable {
  static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Process process;
  private final Path output;

  ServiceProcess(Path yaml, Path directory, Map<String, String> environment) throws IOException {
    output = Files.createTempFile(directory, "service", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                yaml.toString())
            .directory(directory.toFile())
            .redirectOutput(output.toFile())
            .redirectError(directory.resolve("stderr").toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
    builder
        .environment()
        .putAll(
            Map.of(
                "AWS_ACCESS_KEY_ID", "test",
                "AWS_SECRET_ACCESS_KEY", "test",
                "AWS_EC2_METADATA_DISABLED", "true",
                "HTTP_PORT", "0",
                "KAFKA_BOOTSTRAP_SERVERS", Servers.KAFKA.bootstrapServers()));
    builder.environment().putAll(environment);
    process = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  static HttpResponse<String> get(int port, String path) throws Exception {
    return HTTP.send(
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  HttpResponse<String> get(String path) throws Exception {
    return get(port(), path);
  }

  int port() throws IOException {
    return awaitLog("Health and metrics").path("port").asInt();
  }

  void awaitReady() throws IOException {
    assertThat(becomesReady()).as("ready, after %s", log("")).isTrue();
  }

  /** False if the service exits instead. */
  boolean becomesReady() throws IOException {
    int port = port();
    Servers.await(() -> assertThat(!process.isAlive() || isReady(port)).as("ready").isTrue());
    return process.isAlive();
  }

  private static boolean isReady(int port) throws Exception {
    try {
      return get(port, "/health/ready").statusCode() == 200;
    } catch (IOException e) {
      return false;
    }
  }

  /** The lines whose message contains the text. Fails on a line that is not JSON. */
  List<JsonNode> log(String text) throws IOException {
    String written = new String(Files.readAllBytes(output), UTF_8);
    List<JsonNode> lines = new ArrayList<>();
    for (String line : written.substring(0, written.lastIndexOf('\n') + 1).lines().toList()) {
      lines.add(JSON.readTree(line));
    }
    return lines.stream().filter(line -> line.path("message").asText().contains(text)).toList();
  }

  JsonNode awaitLog(String text) throws IOException {
    Servers.await(() -> assertThat(!process.isAlive() || !log(text).isEmpty()).as(text).isTrue());
    assertThat(log(text))
        .as("%s in %s %s", text, log(""), Files.readString(output.resolveSibling("stderr")))
        .isNotEmpty();
    return log(text).get(0);
  }

  void sigterm() {
    process.destroy();
  }

  int exitStatus() throws InterruptedException {
    assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("the service has ended").isTrue();
    return process.exitValue();
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Files.copy(output, System.out);
  }
}
