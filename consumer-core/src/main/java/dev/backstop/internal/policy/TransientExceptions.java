package dev.backstop.internal.policy;

import dev.backstop.TransientException;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The exceptions that pass by themselves. By name, since core depends on few of their libraries.
 */
final class TransientExceptions {
  // IOException itself is absent: parsers throw it too.
  private static final Set<String> NETWORK =
      Set.of(
          "java.io.InterruptedIOException",
          "java.net.SocketException",
          "java.net.UnknownHostException",
          "java.net.http.HttpTimeoutException",
          "java.nio.channels.ClosedChannelException",
          "feign.RetryableException",
          "io.netty.handler.timeout.TimeoutException",
          "org.apache.hc.core5.http.ConnectionClosedException",
          "org.apache.hc.core5.http.NoHttpResponseException",
          "org.apache.http.ConnectionClosedException",
          "org.apache.http.NoHttpResponseException",
          "org.apache.kafka.common.errors.RetriableException",
          "org.springframework.web.client.ResourceAccessException",
          "org.springframework.web.reactive.function.client.WebClientRequestException",
          "reactor.netty.http.client.PrematureCloseException",
          "software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException",
          "software.amazon.awssdk.core.exception.ApiCallTimeoutException",
          "software.amazon.awssdk.core.exception.RetryableException");

  private static final Set<String> OTHER =
      Set.of(
          TransientException.class.getName(),
          WaitException.class.getName(),
          StoreBusyException.class.getName(),
          StoreUnavailableException.class.getName(),
          "java.sql.SQLRecoverableException",
          "java.sql.SQLTransientException",
          "java.util.concurrent.TimeoutException",
          "io.github.resilience4j.bulkhead.BulkheadFullException",
          "io.github.resilience4j.circuitbreaker.CallNotPermittedException",
          "io.github.resilience4j.ratelimiter.RequestNotPermitted",
          "jakarta.persistence.LockTimeoutException",
          "jakarta.persistence.OptimisticLockException",
          "jakarta.persistence.PessimisticLockException",
          "jakarta.persistence.QueryTimeoutException",
          "javax.persistence.OptimisticLockException",
          "org.hibernate.StaleStateException",
          "org.hibernate.dialect.lock.LockingStrategyException",
          "org.jooq.exception.DataChangedException",
          "org.springframework.dao.RecoverableDataAccessException",
          "org.springframework.dao.TransientDataAccessException");

  // Where HTTP clients read the wire. HttpClientImpl only wraps, and also wraps the user's
  // failures.
  private static final Pattern WIRE =
      Pattern.compile(
          "(jdk\\.internal\\.net\\.http\\.(?!HttpClientImpl$)|sun\\.net\\.www\\.http\\.|sun\\.nio\\.ch\\.Socket"
              + "|okhttp3\\.internal\\.http[12]\\.).*");

  private TransientExceptions() {}

  /** Whether this one exception, whatever its causes, is transient. */
  static boolean include(Throwable link) {
    return isAmong(OTHER, link) || isNetworkFailure(link);
  }

  /** Whether this one exception says that a server could not be reached, or hung up. */
  static boolean isNetworkFailure(Throwable link) {
    return isAmong(NETWORK, link) || (link instanceof IOException && wasThrownOnTheWire(link));
  }

  private static boolean isAmong(Set<String> names, Throwable link) {
    return ForeignValue.typesOf(link).map(Class::getName).anyMatch(names::contains);
  }

  private static boolean wasThrownOnTheWire(Throwable link) {
    StackTraceElement[] frames = Causes.frames(link);
    return frames.length > 0 && WIRE.matcher(frames[0].getClassName()).matches();
  }
}
