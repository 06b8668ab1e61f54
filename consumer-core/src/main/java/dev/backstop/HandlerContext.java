package dev.backstop;

import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A handler's access to its transaction and to the outside world. It is valid for one attempt, and
 * refuses every use once the handler has returned or timed out. Backstop implements this interface
 * and may add methods to it.
 */
public interface HandlerContext {
  /**
   * Queues one SQL statement that commits if and only if the message does. This is the fast path:
   * many messages share a transaction, and the handler holds no connection.
   *
   * @param sql one statement with a {@code ?} for each argument
   * @param args anything JDBC's {@code setObject} takes, an {@link Instant} or an enum
   * @throws IllegalArgumentException if {@code sql} is not one data statement that fits {@code
   *     args}
   */
  void writeOnCommit(String sql, @Nullable Object... args);

  /**
   * Opens the message's own transaction, or returns the open one, after running the writes queued
   * so far. Backstop commits or rolls it back: closing the connection does nothing, and trying to
   * end the transaction fails the attempt. Savepoints work.
   */
  Connection connection() throws SQLException;

  /** This attempt's number, from 1. Waiting out an outage does not raise it. */
  int attempt();

  /**
   * The message's position at the broker, which grows within an ordering key. Empty on standard SQS
   * queues.
   */
  Optional<BigInteger> fencingToken();
}
