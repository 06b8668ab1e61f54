package dev.backstop.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.backstop.BackstopConsumer;
import dev.backstop.BackstopException;
import dev.backstop.ConsumerHealth;
import dev.backstop.spi.SettingValues;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves health and metrics. No request calls the store or a broker. */
final class HealthServer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(HealthServer.class);
  private static final String TEXT = "text/plain; charset=utf-8";

  private record Reply(int status, String type, String body) {}

  private final HttpServer server;
  // One thread a request, so that a slow client cannot keep a probe waiting.
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Supplier<String> metrics;
  private volatile List<BackstopConsumer> consumers = List.of();

  private HealthServer(HttpServer server, Supplier<String> metrics) {
    this.server = server;
    this.metrics = metrics;
  }

  /** Starts to listen: live, but not ready until it has consumers that are. */
  static HealthServer start(SettingValues settings, Supplier<String> metrics) {
    String host = settings.get(HttpSection.HOST);
    HttpServer server = bind(host, settings.get(HttpSection.PORT));
    HealthServer health = new HealthServer(server, metrics);
    server.createContext("/", health::serve);
    server.setExecutor(health.threads);
    server.start();
    int port = server.getAddress().getPort();
    log.atInfo().addKeyValue("port", port).log("Health and metrics are on {}:{}.", host, port);
    return health;
  }

  private static HttpServer bind(String host, int port) {
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
    System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "30");
    try {
      return HttpServer.create(new InetSocketAddress(host, port), 0);
    } catch (IOException e) {
      throw new BackstopException(
          "Cannot listen on %s:%d: %s. Change http.host or http.port."
              .formatted(host, port, e.getMessage()),
          e);
    }
  }

  void watch(List<BackstopConsumer> consumers) {
    this.consumers = consumers;
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      boolean head = exchange.getRequestMethod().equals("HEAD");
      Reply reply =
          head || exchange.getRequestMethod().equals("GET")
              ? reply(String.valueOf(exchange.getRequestURI().getPath()))
              : new Reply(405, TEXT, "Use GET.\n");
      byte[] body = reply.body().getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", reply.type());
      exchange.getResponseHeaders().set("Allow", "GET, HEAD");
      exchange.getResponseHeaders().set("Cache-Control", "no-store");
      exchange.sendResponseHeaders(reply.status(), head ? -1 : body.length);
      if (!head) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Reply reply(String path) {
    return switch (path) {
      case "/health/live" -> health(ConsumerHealth::live, true);
      case "/health/ready" -> health(ConsumerHealth::ready, false);
      case "/metrics" -> new Reply(200, "text/plain; version=0.0.4; charset=utf-8", metrics.get());
      default -> new Reply(404, TEXT, "Try /health/live, /health/ready or /metrics.\n");
    };
  }

  private Reply health(Predicate<ConsumerHealth> test, boolean whileStarting) {
    List<BackstopConsumer> watched = consumers;
    boolean up = whileStarting || !watched.isEmpty();
    ObjectNode each = JsonNodeFactory.instance.objectNode();
    for (BackstopConsumer consumer : watched) {
      ConsumerHealth health = consumer.health();
      up &= test.test(health);
      each.putObject(consumer.name())
          .put("live", health.live())
          .put("ready", health.ready())
          .put("detail", health.detail());
    }
    ObjectNode body = each.objectNode().put("status", up ? "up" : "down").set("consumers", each);
    return new Reply(up ? 200 : 503, "application/json", body + "\n");
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
