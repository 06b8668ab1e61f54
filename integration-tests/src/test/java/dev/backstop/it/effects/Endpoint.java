package dev.backstop.it.effects;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.backstop.HttpStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP server on loopback that notes each request, and answers "receipt for BODY". */
public final class Endpoint implements AutoCloseable {
  /** As a status: close the connection without an answer. */
  public static final int HANG_UP = 0;

  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public record Request(String body, String key) {}

  public interface Behaviour {
    int status(String body) throws InterruptedException;
  }

  public final List<Request> requests = new CopyOnWriteArrayList<>();
  public volatile Behaviour behaviour = body -> 200;
  volatile String retryAfter;
  volatile String location;
  public final URI uri;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  public Endpoint() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 200);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
    uri = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** Makes every request wait, until the latch is counted down. */
  CountDownLatch hang() {
    CountDownLatch release = new CountDownLatch(1);
    behaviour =
        body -> {
          release.await();
          return 200;
        };
    return release;
  }

  public String post(String body, String key) throws IOException, InterruptedException {
    return HttpStatus.check(CLIENT.send(request(body, key), HttpResponse.BodyHandlers.ofString()))
        .body();
  }

  /** Like a client that blocks on a socket. */
  String postIgnoringInterrupts(String body, String key) {
    return HttpStatus.check(
            CLIENT.sendAsync(request(body, key), HttpResponse.BodyHandlers.ofString()).join())
        .body();
  }

  public List<String> bodies() {
    return requests.stream().map(Request::body).toList();
  }

  private HttpRequest request(String body, String key) {
    return HttpRequest.newBuilder(uri)
        .header("Idempotency-Key", key)
        .POST(HttpRequest.BodyPublishers.ofString(body))
        .build();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      requests.add(new Request(body, exchange.getRequestHeaders().getFirst("Idempotency-Key")));
      int status = behaviour.status(body);
      if (status != HANG_UP) {
        if (retryAfter != null) {
          exchange.getResponseHeaders().add("Retry-After", retryAfter);
        }
        if (location != null) {
          exchange.getResponseHeaders().add("Location", location);
        }
        byte[] answer = ("receipt for " + body).getBytes(UTF_8);
        exchange.sendResponseHeaders(status, answer.length);
        exchange.getResponseBody().write(answer);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
