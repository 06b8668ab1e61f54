package dev.backstop.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.backstop.HttpStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A payment provider on loopback that charges as often as it is asked, and its client. */
final class CardProvider implements AutoCloseable {
  /** The provider charges this card, and then answers with an error. */
  static final String UNLUCKY_CARD = "unlucky";

  private final HttpServer server;
  private final HttpClient client =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final Map<String, String> receipts = new ConcurrentHashMap<>();
  private final AtomicInteger charges = new AtomicInteger();

  CardProvider() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
    server.createContext("/charges", this::serve);
    server.start();
  }

  /** Asks for a charge, and gives its receipt. */
  String charge(String reference, String card) throws IOException, InterruptedException {
    URI uri =
        URI.create(
            "http://127.0.0.1:"
                + server.getAddress().getPort()
                + "/charges"
                + (card.equals(UNLUCKY_CARD) ? "?unlucky" : ""));
    HttpRequest request =
        HttpRequest.newBuilder(uri).POST(BodyPublishers.ofString(reference)).build();
    return HttpStatus.check(client.send(request, BodyHandlers.ofString())).body();
  }

  /** What a person would look up in the provider's dashboard. */
  Optional<String> receiptOf(String reference) {
    return Optional.ofNullable(receipts.get(reference));
  }

  int charges() {
    return charges.get();
  }

  int repeatedCharges() {
    return charges.get() - receipts.size();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String receipt = "rcpt-" + charges.incrementAndGet();
      receipts.put(new String(exchange.getRequestBody().readAllBytes(), UTF_8), receipt);
      exchange.sendResponseHeaders(
          exchange.getRequestURI().getQuery() == null ? 200 : 502, receipt.length());
      exchange.getResponseBody().write(receipt.getBytes(UTF_8));
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
