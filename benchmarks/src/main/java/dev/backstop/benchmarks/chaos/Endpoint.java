package dev.backstop.benchmarks.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.backstop.testkit.internal.Loopback;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP endpoint that deduplicates nothing: each request is a charge, with a new receipt. */
final class Endpoint implements AutoCloseable {
  private final List<Evidence.Request> requests = Collections.synchronizedList(new ArrayList<>());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  Endpoint() throws IOException {
    server = HttpServer.create(new InetSocketAddress(Loopback.HOST, 0), 256);
    server.createContext("/", this::charge);
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "http://%s:%s/".formatted(Loopback.HOST, server.getAddress().getPort());
  }

  List<Evidence.Request> requests() {
    return List.copyOf(requests);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void charge(HttpExchange exchange) throws IOException {
    try (exchange) {
      Event event = Event.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      String receipt = UUID.randomUUID().toString();
      requests.add(new Evidence.Request(event.id(), receipt));
      // Long enough for a fault to land between the charge and its answer.
      Thread.sleep(100);
      if (event.charge() == Event.Charge.ANSWERED) {
        byte[] body = receipt.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Connection", "close");
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
