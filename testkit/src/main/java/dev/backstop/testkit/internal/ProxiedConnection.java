package dev.backstop.testkit.internal;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * One client's connection through a {@link FaultProxy}.
 *
 * <p>One thread forwards requests. Replies are read by one thread and written by another, so that
 * latency delays them without slowing them.
 */
final class ProxiedConnection {
  private static final int CHUNK_BYTES = 64 * 1024;
  private static final int CHUNKS_IN_FLIGHT = 256;

  private final FaultProxy proxy;
  private final Socket client;
  private final Socket server = new Socket();
  private final BlockingQueue<Reply> replies = new LinkedBlockingQueue<>(CHUNKS_IN_FLIGHT);
  private final Queue<Trap> replyTraps = new ConcurrentLinkedQueue<>();
  private final Map<Trap, Trap.Search> searches = new HashMap<>(); // The request thread's.

  /** Bytes from the server. None mark the end. */
  private record Reply(byte[] bytes, long dueNanos) {}

  ProxiedConnection(FaultProxy proxy, Socket client) {
    this.proxy = proxy;
    this.client = client;
  }

  void open(int targetPort) {
    FaultProxy.spawn(
        "requests",
        () -> {
          try {
            proxy.awaitFlowing();
            server.connect(new InetSocketAddress(Loopback.HOST, targetPort));
            server.setTcpNoDelay(true);
            client.setTcpNoDelay(true);
            FaultProxy.spawn("replies-in", this::readReplies);
            FaultProxy.spawn("replies-out", this::writeReplies);
            forwardRequests();
          } catch (IOException broken) {
            proxy.awaitFlowing();
            reset();
          }
        });
  }

  void reset() {
    abort(client);
    abort(server);
    proxy.forget(this);
  }

  private void forwardRequests() throws IOException {
    InputStream in = client.getInputStream();
    byte[] buffer = new byte[CHUNK_BYTES];
    for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
      proxy.awaitFlowing();
      if (!passesTraps(buffer, length)) {
        reset();
        return;
      }
      server.getOutputStream().write(buffer, 0, length);
    }
    proxy.awaitFlowing();
    server.shutdownOutput();
  }

  private boolean passesTraps(byte[] request, int length) {
    for (Trap trap : proxy.traps()) {
      if (searches.computeIfAbsent(trap, Trap::newSearch).claims(request, length)) {
        if (trap.catches() == Trap.Catches.REPLY) {
          replyTraps.add(trap);
        } else if (!trap.spring()) {
          return false;
        }
      }
    }
    return true;
  }

  private void readReplies() {
    byte[] buffer = new byte[CHUNK_BYTES];
    try {
      int length;
      do {
        length = readReply(buffer);
        long due = System.nanoTime() + proxy.latencyNanos();
        replies.put(new Reply(Arrays.copyOf(buffer, length), due));
      } while (length > 0);
    } catch (InterruptedException e) {
      reset();
    }
  }

  /** Returns the number of bytes read, or 0 once the server has ended or a trap has cut. */
  private int readReply(byte[] buffer) {
    try {
      int length = server.getInputStream().read(buffer);
      while (length > 0 && !replyTraps.isEmpty()) {
        if (!replyTraps.remove().spring()) {
          reset();
          return 0;
        }
      }
      return Math.max(0, length);
    } catch (IOException broken) {
      return 0;
    }
  }

  private void writeReplies() {
    try (client;
        server) {
      for (Reply reply = nextDue(); reply.bytes().length > 0; reply = nextDue()) {
        client.getOutputStream().write(reply.bytes());
      }
    } catch (IOException | InterruptedException broken) {
      replies.clear(); // Frees the reader, which then finds its socket closed.
    } finally {
      proxy.forget(this);
    }
  }

  private Reply nextDue() throws InterruptedException {
    Reply reply = replies.take();
    while (reply.dueNanos() - System.nanoTime() > 0) {
      LockSupport.parkNanos(reply.dueNanos() - System.nanoTime());
    }
    proxy.awaitFlowing();
    return reply;
  }

  private static void abort(Socket socket) {
    try (socket) {
      socket.setSoLinger(true, 0); // Makes the close a reset.
    } catch (IOException alreadyClosed) {
      // Nothing is left to abort.
    }
  }
}
