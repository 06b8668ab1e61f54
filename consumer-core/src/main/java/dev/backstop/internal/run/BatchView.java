package dev.backstop.internal.run;

import static java.util.Objects.requireNonNull;

import dev.backstop.BatchContext;
import dev.backstop.CallResult;
import dev.backstop.Dependency;
import dev.backstop.Message;
import dev.backstop.OutgoingMessage;
import dev.backstop.spi.Destination;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a batch handler sees of its attempt.
 *
 * @param whole acts for all the messages; where there is one, it is that message's own
 */
record BatchView<T>(AttemptContext whole, Map<Message<T>, AttemptContext> byMessage)
    implements BatchContext<T> {
  @Override
  public void writeOnCommit(String sql, @Nullable Object... args) {
    whole.writeOnCommit(sql, args);
  }

  @Override
  public Connection connection() throws SQLException {
    return whole.connection();
  }

  @Override
  public void publish(Destination destination, OutgoingMessage message) {
    whole.publish(destination, message);
  }

  @Override
  public <R extends @Nullable Object, E extends Exception> R call(
      Dependency dependency, String step, Dependency.Call<R, E> call) throws E {
    return whole.call(dependency, step, call);
  }

  @Override
  public <E extends Exception> void run(
      Dependency dependency, String step, Dependency.Action<E> action) throws E {
    whole.run(dependency, step, action);
  }

  @Override
  public <R extends @Nullable Object, E extends Exception> CallResult<R> callOrElse(
      Dependency dependency, String step, Dependency.Call<R, E> call, Supplier<R> fallback)
      throws E {
    return whole.callOrElse(dependency, step, call, fallback);
  }

  @Override
  public boolean tryRun(Dependency dependency, String step, Dependency.Action<?> action) {
    return whole.tryRun(dependency, step, action);
  }

  @Override
  public boolean reprocessing() {
    return whole.reprocessing();
  }

  @Override
  public AttemptContext of(Message<T> message) {
    AttemptContext context = byMessage.get(requireNonNull(message, "message"));
    if (context == null) {
      throw new IllegalArgumentException(
          "%s is not in this batch; pass one of the objects in the handler's list"
              .formatted(message.origin()));
    }
    return context;
  }

  @Override
  public void fail(Message<T> message, Throwable failure) {
    of(message).fail(requireNonNull(failure, "failure"));
  }

  @Override
  public String toString() {
    return "a batch of " + byMessage.size();
  }
}
