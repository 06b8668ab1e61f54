package dev.backstop.benchmarks.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.testkit.internal.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.SocketFactory;

/**
 * Stands in for the DNS name that follows a failover: each connection of pgjdbc goes to the
 * loopback port that a file holds at that moment.
 */
public final class MovingAddress extends SocketFactory {
  private final Path file;

  /** Called by pgjdbc with its {@code socketFactoryArg}. */
  public MovingAddress(String file) {
    this.file = Path.of(file);
  }

  static String jdbcUrl(Path file) {
    return "jdbc:postgresql://%s:1/postgres?user=postgres&sslmode=disable&socketFactory=%s&socketFactoryArg=%s"
        .formatted(
            Loopback.HOST,
            MovingAddress.class.getName(),
            java.net.URLEncoder.encode(file.toString(), UTF_8));
  }

  @Override
  public Socket createSocket() {
    return new Socket() {
      @Override
      public void connect(SocketAddress ignored, int timeout) throws IOException {
        super.connect(
            new InetSocketAddress(Loopback.HOST, Integer.parseInt(Files.readString(file))),
            timeout);
      }
    };
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw unused();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort) {
    throw unused();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw unused();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
    throw unused();
  }

  private static UnsupportedOperationException unused() {
    return new UnsupportedOperationException("pgjdbc asks only for unconnected sockets");
  }
}
