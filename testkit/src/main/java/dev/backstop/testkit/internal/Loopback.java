package dev.backstop.testkit.internal;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** Ports on the loopback address. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  // Below the ephemeral range, so no outgoing connection takes a port while its server restarts.
  private static final int FIRST_PORT = 10_000;
  private static final int LAST_PORT = 32_000;

  private Loopback() {}

  /** Returns a port on which nothing listens now. */
  public static int freePort() {
    for (int tries = 0; tries < 100; tries++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST_PORT, LAST_PORT);
      if (isFree(port)) {
        return port;
      }
    }
    throw new IllegalStateException("Found no free port on " + HOST);
  }

  /** Returns {@code wanted} if {@code server} can listen there, or any free port for 0. */
  public static int portFor(String server, int wanted) {
    if (wanted < 0 || wanted > 65_535) {
      throw new IllegalArgumentException(
          "The port for %s must be from 0 to 65535, but is %d".formatted(server, wanted));
    }
    if (wanted == 0) {
      return freePort();
    }
    if (!isFree(wanted)) {
      throw new IllegalStateException(
          "%s cannot listen on %s:%d: the port is in use or reserved. Choose another port."
              .formatted(server, HOST, wanted));
    }
    return wanted;
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(HOST, port));
      return true;
    } catch (IOException inUse) {
      return false;
    }
  }
}
