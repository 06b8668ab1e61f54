package dev.backstop.benchmarks.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.backstop.testkit.internal.Loopback;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * An HTTP endpoint that deduplicates nothing: each request is a charge, with a new receipt. A
 * request's path is the {@link Mode} of its run, or {@link #LOOKUP}.
 */
final class Endpoint implements AutoCloseable {
  static final String LOOKUP = "lookup";

  private static final Duration LATER = Duration.ofSeconds(3);

  private record Charged(Event event, String receipt, Span hidden) {}

  private final Map<Long, Charged> charges = new ConcurrentHashMap<>();
  private final List<Evidence.Request> requests = Collections.synchronizedList(new ArrayList<>());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  Endpoint() throws IOException {
    server = HttpServer.create(new InetSocketAddress(Loopback.HOST, 0), 256);
    server.createContext("/", this::charge);
    server.createContext("/" + LOOKUP, this::lookUp);
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "http://%s:%s/".formatted(Loopback.HOST, server.getAddress().getPort());
  }

  List<Evidence.Request> requests() {
    return List.copyOf(requests);
  }

  /** Whether a lookup of this event will find a charge, now or in a while. */
  boolean willConfirm(long eventId) {
    Charged charged = charges.get(eventId);
    return charged != null && charged.event().canBeLookedUp();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void charge(HttpExchange exchange) throws IOException {
    try (exchange) {
      Event event = eventOf(exchange);
      Mode mode = Mode.valueOf(exchange.getRequestURI().getPath().substring(1));
      if (event.charge() == Event.Charge.DROPPED) {
        requests.add(new Evidence.Request(event.id(), null, mode));
        return;
      }
      String receipt = UUID.randomUUID().toString();
      requests.add(new Evidence.Request(event.id(), receipt, mode));
      Span hidden = new Span(event.charge() == Event.Charge.FOUND_LATER ? LATER : Duration.ZERO);
      charges.put(event.id(), new Charged(event, receipt, hidden));
      // Long enough for a fault to land between the charge and its answer.
      Thread.sleep(100);
      if (event.charge() == Event.Charge.ANSWERED) {
        answer(exchange, 200, receipt);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void lookUp(HttpExchange exchange) throws IOException {
    try (exchange) {
      Event event = eventOf(exchange);
      Charged charged = charges.get(event.id());
      if (!event.canBeLookedUp()) {
        answer(exchange, 503, "unavailable");
      } else if (charged == null || !charged.hidden().isOver()) {
        answer(exchange, 404, "no such charge");
      } else {
        answer(exchange, 200, charged.receipt());
      }
    }
  }

  private static Event eventOf(HttpExchange exchange) throws IOException {
    return Event.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
  }

  private static void answer(HttpExchange exchange, int status, String text) throws IOException {
    byte[] body = text.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Connection", "close");
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }
}
