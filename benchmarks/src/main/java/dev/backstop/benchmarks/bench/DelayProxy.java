package dev.backstop.benchmarks.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A loopback proxy to PostgreSQL that delays every reply, without limiting throughput.
 *
 * <p>It shares the cores with what is measured, so two threads serve all connections. One reads,
 * and passes requests on at once. The other writes replies when they are due, because a selector
 * cannot wait for less than a millisecond.
 */
final class DelayProxy implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final long FULL_SOCKET_PAUSE_NANOS = 50_000;

  private record Route(SocketChannel to, boolean delayed) {}

  /** Bytes for a client, or the end of its connection if there are none. */
  private record Reply(SocketChannel to, @Nullable ByteBuffer bytes, long dueNanos) {}

  private final int targetPort;
  private final long delayNanos;
  private final Selector selector = Selector.open();
  private final ServerSocketChannel listener = ServerSocketChannel.open();
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(256 << 10);
  // With one delay for all, the order of arrival is the order in which they fall due.
  private final BlockingQueue<Reply> replies = new LinkedBlockingQueue<>();
  private final Thread reader = new Thread(this::readAll, "delay-proxy-reader");
  private final Thread replier = new Thread(this::replyAll, "delay-proxy-replier");

  private DelayProxy(int targetPort, Duration delay) throws IOException {
    this.targetPort = targetPort;
    this.delayNanos = delay.toNanos();
  }

  static DelayProxy start(int targetPort, Duration delay) throws IOException {
    DelayProxy proxy = new DelayProxy(targetPort, delay);
    proxy.listener.bind(new InetSocketAddress(HOST, 0)).configureBlocking(false);
    proxy.listener.register(proxy.selector, SelectionKey.OP_ACCEPT);
    proxy.reader.start();
    proxy.replier.start();
    return proxy;
  }

  int port() {
    return listener.socket().getLocalPort();
  }

  /** Rewrites a URL of the target to pass through here. */
  String jdbcUrl(String targetUrl) {
    return targetUrl.replaceFirst("//[^/]+/", "//" + HOST + ":" + port() + "/");
  }

  @Override
  public void close() throws IOException {
    reader.interrupt();
    replier.interrupt();
    try {
      reader.join();
      replier.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    for (SelectionKey key : selector.keys()) {
      key.channel().close();
    }
    selector.close();
  }

  private void readAll() {
    try {
      while (!Thread.currentThread().isInterrupted()) {
        selector.select(this::serve);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void serve(SelectionKey key) {
    if (!(key.attachment() instanceof Route route)) {
      accept();
      return;
    }
    ByteBuffer bytes = read((SocketChannel) key.channel());
    if (route.delayed()) {
      ByteBuffer copy =
          bytes == null ? null : ByteBuffer.allocate(bytes.remaining()).put(bytes).flip();
      replies.add(new Reply(route.to(), copy, System.nanoTime() + delayNanos));
    } else {
      pass(route.to(), bytes);
    }
  }

  private void accept() {
    try {
      SocketChannel client = listener.accept();
      if (client != null) {
        SocketChannel server = SocketChannel.open(new InetSocketAddress(HOST, targetPort));
        watch(client, new Route(server, false));
        watch(server, new Route(client, true));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void watch(SocketChannel from, Route route) throws IOException {
    from.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
    from.register(selector, SelectionKey.OP_READ, route);
  }

  /** Gives null, and closes the channel, at its end. */
  private @Nullable ByteBuffer read(SocketChannel from) {
    try {
      if (from.read(buffer.clear()) >= 0) {
        return buffer.flip();
      }
    } catch (IOException reset) {
      // An end like any other.
    }
    end(from);
    return null;
  }

  private void replyAll() {
    try {
      while (true) {
        Reply reply = replies.take();
        for (long left; (left = reply.dueNanos() - System.nanoTime()) > 0; ) {
          LockSupport.parkNanos(left);
        }
        pass(reply.to(), reply.bytes());
      }
    } catch (InterruptedException closing) {
      // Nobody waits for the rest.
    }
  }

  /** A full socket holds up every connection, but loopback's buffers take megabytes. */
  private static void pass(SocketChannel to, @Nullable ByteBuffer bytes) {
    if (bytes == null) {
      end(to);
      return;
    }
    try {
      to.write(bytes);
      while (bytes.hasRemaining() && !Thread.currentThread().isInterrupted()) {
        LockSupport.parkNanos(FULL_SOCKET_PAUSE_NANOS);
        to.write(bytes);
      }
    } catch (IOException gone) {
      // The reader finds this end closed too, and closes the other.
    }
  }

  private static void end(SocketChannel channel) {
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
