package dev.backstop.internal.effects;

import dev.backstop.internal.policy.Causes;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.util.List;
import java.util.stream.Stream;

/** The default proof that an at-most-once step did nothing: its client never got a connection. */
public final class ConnectFailures {
  private static final List<Class<? extends Throwable>> NEVER_CONNECTED =
      List.of(
          ConnectException.class,
          HttpConnectTimeoutException.class,
          NoRouteToHostException.class,
          UnknownHostException.class,
          UnresolvedAddressException.class);

  private ConnectFailures() {}

  /** Whether it is a failure to connect, with no sign that the client sent a request before. */
  public static boolean proveNothingWasSent(Throwable failure) {
    return isConnectFailure(failure)
        && Causes.chain(failure).stream()
            .noneMatch(link -> followsRedirect(link) || followsAnotherTry(link));
  }

  private static boolean isConnectFailure(Throwable failure) {
    return NEVER_CONNECTED.stream().anyMatch(type -> Causes.find(failure, type).isPresent());
  }

  /** HttpURLConnection follows a redirect in a method of its own. Most clients leave no trace. */
  private static boolean followsRedirect(Throwable link) {
    return Stream.of(Causes.frames(link))
        .anyMatch(frame -> frame.getMethodName().startsWith("followRedirect"));
  }

  /** A client that retries by itself, as OkHttp does, attaches its earlier failures. */
  private static boolean followsAnotherTry(Throwable link) {
    return Stream.of(link.getSuppressed())
        .anyMatch(earlier -> earlier instanceof IOException && !isConnectFailure(earlier));
  }
}
