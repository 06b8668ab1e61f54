package dev.backstop;

import dev.backstop.spi.Destination;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A batch handler's access to its transaction and to the outside world. It is valid for one run of
 * the handler. Backstop implements this interface and may add methods to it.
 *
 * <p>The key that it gives to a call derives from all the messages, so it differs when a message
 * runs again in another batch. Use its calls for what is harmless to repeat, such as a read or a
 * bulk upsert, and {@link #of} for the rest.
 *
 * @param <T> the decoded payload
 */
public interface BatchContext<T> {
  /**
   * Like {@link HandlerContext#writeOnCommit}, for a statement that commits with the whole batch.
   */
  void writeOnCommit(String sql, @Nullable Object... args);

  /** Like {@link HandlerContext#connection}, for the batch's transaction. */
  Connection connection() throws SQLException;

  /** Like {@link HandlerContext#publish}, for a message that is sent if the whole batch commits. */
  void publish(Destination destination, OutgoingMessage message);

  /** Like {@link HandlerContext#call}, for the whole batch. */
  <R extends @Nullable Object, E extends Exception> R call(
      Dependency dependency, String step, Dependency.Call<R, E> call) throws E;

  /** Like {@link HandlerContext#run}, for the whole batch. */
  <E extends Exception> void run(Dependency dependency, String step, Dependency.Action<E> action)
      throws E;

  /** Like {@link HandlerContext#callOrElse}, for the whole batch. */
  <R extends @Nullable Object, E extends Exception> CallResult<R> callOrElse(
      Dependency dependency, String step, Dependency.Call<R, E> call, Supplier<R> fallback)
      throws E;

  /** Like {@link HandlerContext#tryRun}, for the whole batch. */
  boolean tryRun(Dependency dependency, String step, Dependency.Action<?> action);

  /** Like {@link HandlerContext#reprocessing}. Such a message always comes in a list of one. */
  boolean reprocessing();

  /**
   * The context of one of the messages, in the batch's transaction. What is queued or published
   * through it commits if and only if that message does, and its calls have that message's keys.
   *
   * <p>It makes calls only in a list of one. In a longer list it throws, and the batch is rolled
   * back even if the handler catches that. The message then runs alone, and no attempt is spent.
   *
   * @throws IllegalArgumentException if the message is not in this batch
   */
  HandlerContext of(Message<T> message);

  /**
   * Fails one message, as if a handler of its own had thrown this. The later messages of its key
   * wait for it, and the others commit. If the batch has written anything but through {@link #of},
   * or has a connection, it is first rolled back and run again without them.
   *
   * @throws IllegalArgumentException if the message is not in this batch
   */
  void fail(Message<T> message, Throwable failure);
}
