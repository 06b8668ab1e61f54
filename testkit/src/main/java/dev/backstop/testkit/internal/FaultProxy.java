package dev.backstop.testkit.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A TCP proxy from one loopback port to another that misbehaves on request. Thread-safe.
 *
 * <p>The {@code cut} and {@code hold} methods set a {@link Trap} for the first connection whose
 * client sends all the given markers, in order, from now on. pgjdbc sends the text of a statement,
 * {@code COMMIT} included, only until it has prepared it, so connect through {@link #jdbcUrl}.
 */
public final class FaultProxy implements AutoCloseable {
  private final int targetPort;
  private final int port = Loopback.freePort();
  private final Set<ProxiedConnection> connections = ConcurrentHashMap.newKeySet();
  private final List<Trap> traps = new CopyOnWriteArrayList<>();
  private volatile long latencyNanos;
  private volatile CompletableFuture<Boolean> flowing = CompletableFuture.completedFuture(true);
  private @Nullable Listener listener;
  private boolean closed;

  private record Listener(ServerSocket socket, Thread thread) {}

  private FaultProxy(int targetPort) {
    this.targetPort = targetPort;
  }

  /** Starts a healthy proxy to {@code targetPort} on 127.0.0.1. */
  public static FaultProxy start(int targetPort) {
    FaultProxy proxy = new FaultProxy(targetPort);
    proxy.heal();
    return proxy;
  }

  public int port() {
    return port;
  }

  /** Rewrites a URL of the target to pass through here, with every statement's text in sight. */
  public String jdbcUrl(String targetUrl) {
    return targetUrl.replaceFirst("//[^/]+/", "//" + Loopback.HOST + ":" + port + "/")
        + (targetUrl.contains("?") ? "&" : "?")
        + "prepareThreshold=0&sslmode=disable";
  }

  /** Adds {@code roundTrip} to every reply, without limiting throughput. */
  public void latency(Duration roundTrip) {
    latencyNanos = roundTrip.toNanos();
  }

  /** Resets every open connection. New ones are served as before. */
  public void resetAll() {
    connections.forEach(ProxiedConnection::reset);
  }

  /** Lets nothing through, not even a close, on old and new connections, until {@link #heal}. */
  public synchronized void blackHole() {
    if (flowing.isDone()) {
      flowing = new CompletableFuture<>();
    }
  }

  /** Refuses new connections until {@link #heal}. Open ones go on. */
  public synchronized void refuse() {
    if (listener == null) {
      return;
    }
    try {
      listener.socket().close();
      listener.thread().join(); // The port stays open until accept() has returned.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    listener = null;
  }

  /** Ends latency, black hole and refusal. What the black hole stalled is delivered late. */
  public synchronized void heal() {
    latencyNanos = 0;
    flowing.complete(true);
    if (listener == null && !closed) {
      listener = listen();
    }
  }

  /** Resets the connection instead of forwarding the request: the server never sees it. */
  public Trap cutBefore(String... markers) {
    Trap trap = holdBefore(markers);
    trap.cut();
    return trap;
  }

  /** Forwards the request, then resets the connection instead of forwarding the reply. */
  public Trap cutAfter(String... markers) {
    Trap trap = holdAfter(markers);
    trap.cut();
    return trap;
  }

  /** Keeps the request from the server until the trap is released or cut. */
  public Trap holdBefore(String... markers) {
    return set(new Trap(Trap.Catches.REQUEST, markers));
  }

  /**
   * Forwards the request, and keeps the reply from the client until the trap is released or cut.
   */
  public Trap holdAfter(String... markers) {
    return set(new Trap(Trap.Catches.REPLY, markers));
  }

  @Override
  public synchronized void close() {
    closed = true;
    refuse();
    resetAll();
    traps.forEach(Trap::cut);
    flowing.complete(true);
  }

  List<Trap> traps() {
    return traps;
  }

  long latencyNanos() {
    return latencyNanos;
  }

  void awaitFlowing() {
    flowing.join();
  }

  void forget(ProxiedConnection connection) {
    connections.remove(connection);
  }

  static Thread spawn(String name, Runnable work) {
    Thread thread = new Thread(work, "fault-proxy-" + name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private Trap set(Trap trap) {
    traps.add(trap);
    return trap;
  }

  private Listener listen() {
    try {
      ServerSocket socket = new ServerSocket();
      socket.setReuseAddress(true);
      socket.bind(new InetSocketAddress(Loopback.HOST, port), 256);
      return new Listener(socket, spawn("accept", () -> accept(socket)));
    } catch (IOException e) {
      throw new UncheckedIOException("The proxy cannot listen on port " + port, e);
    }
  }

  private void accept(ServerSocket socket) {
    try {
      while (true) {
        Socket client = socket.accept();
        ProxiedConnection connection = new ProxiedConnection(this, client);
        connections.add(connection);
        connection.open(targetPort);
      }
    } catch (IOException refusing) {
      // The listening socket was closed.
    }
  }
}
