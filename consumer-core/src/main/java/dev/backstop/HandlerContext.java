package dev.backstop;

import dev.backstop.spi.Destination;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A handler's access to its transaction and to the outside world. It is valid for one attempt, and
 * refuses every use once the handler has returned or timed out. Backstop implements this interface
 * and may add methods to it.
 */
public interface HandlerContext {
  /**
   * Queues one SQL statement that commits if and only if the message does. This is the fast path:
   * many messages share a transaction, and the handler holds no connection. It waits while the
   * queued writes of all attempts fill half of {@code maxInFlightBytes}.
   *
   * @param sql one statement with a {@code ?} for each argument
   * @param args anything JDBC's {@code setObject} takes, an enum, or a time such as an {@link
   *     Instant} or a {@link java.time.Duration}. They are copied, so the handler may reuse them.
   * @throws PermanentException if an argument has no PostgreSQL type, or the attempt has queued
   *     more than {@code maxInFlightBytes} allows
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

  /**
   * Makes a call that is harmless to repeat: a read, or a request that the dependency deduplicates
   * by the key it is given. It runs again in each attempt.
   *
   * @param step names the call within the handler; one attempt may use a name only once
   * @throws E what the last try threw, unless the dependency is having an outage
   */
  <R extends @Nullable Object, E extends Exception> R call(
      Dependency dependency, String step, Dependency.Call<R, E> call) throws E;

  /** Like {@link #call}, for a call that gives no result. */
  <E extends Exception> void run(Dependency dependency, String step, Dependency.Action<E> action)
      throws E;

  /**
   * Like {@link #call}, but gives the fallback's value if the call is refused, times out or fails
   * as transient. Each fallback is counted and logged. Other failures are thrown.
   */
  <R extends @Nullable Object, E extends Exception> CallResult<R> callOrElse(
      Dependency dependency, String step, Dependency.Call<R, E> call, Supplier<R> fallback)
      throws E;

  /**
   * Like {@link #run}, for what the message can do without: any exception is counted and logged as
   * a fallback, and the handler goes on.
   *
   * @return whether it succeeded
   */
  boolean tryRun(Dependency dependency, String step, Dependency.Action<?> action);

  /**
   * Makes a call that must never be repeated, and records its result as JSON. Later attempts get
   * that result and make no call. If it stays unknown whether the call happened, the message
   * becomes an {@code in-doubt} dead letter, even if the handler catches the exception.
   *
   * @param step names the call in the journal, so it must not change while messages are stored
   * @param call makes one request, with the client's own retries turned off
   * @throws E only a failure that proves nothing happened
   * @see Dependency.Builder#notPerformedWhen
   */
  <R extends @Nullable Object, E extends Exception> R callAtMostOnce(
      Dependency dependency, String step, Class<R> type, Dependency.Call<R, E> call) throws E;

  /** Like {@link #callAtMostOnce}, for a call that gives no result. */
  <E extends Exception> void runAtMostOnce(
      Dependency dependency, String step, Dependency.Action<E> action) throws E;

  /**
   * Sends a message if and only if this one commits: at least once, in order per key, and with the
   * same {@link OutgoingMessage#ID_HEADER} each time.
   *
   * @param destination one that the consumer's builder declared in {@code publishesTo}
   * @throws PermanentException if the broker could never accept the message
   */
  void publish(Destination destination, OutgoingMessage message);

  /**
   * Returns if this time has come by the database's clock. Otherwise it throws, and the attempt
   * ends with none of its writes, even if the handler catches that. The message parks until then,
   * holding its key, and runs again from the start. That is no failure, and spends no attempt.
   *
   * @param time which must come from the message or your tables: one that is counted from now moves
   *     away with each run
   * @throws PermanentException if the time is more than 100 years ahead
   */
  default void deferUntil(Instant time) {
    // Only so that a user's own stand-in for this interface still compiles.
    throw new UnsupportedOperationException("deferUntil");
  }

  /**
   * Whether the message has been applied before, and an operator has ordered that once more.
   *
   * @see ConsumerBuilder#reprocessable()
   */
  default boolean reprocessing() {
    return false;
  }

  /** This attempt's number, from 1. Waiting out an outage does not raise it. */
  int attempt();

  /**
   * The message's position at the broker, which grows within an ordering key. Empty on standard SQS
   * queues.
   */
  Optional<BigInteger> fencingToken();
}
