package dev.backstop.internal.run;

import dev.backstop.CallResult;
import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.OutgoingMessage;
import dev.backstop.internal.common.Environment;
import dev.backstop.internal.effects.Caller;
import dev.backstop.internal.effects.Calls;
import dev.backstop.spi.Destination;
import dev.backstop.spi.HandlerTransaction;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import dev.backstop.spi.Write;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The context of one attempt. A handler may share it among threads. */
final class AttemptContext implements HandlerContext, Caller {
  private final Environment env;
  private final Job job;
  private final Deadline deadline;
  private final ReentrantLock lock = new ReentrantLock();
  private final List<Write> writes = new ArrayList<>(2);
  private @Nullable List<Write> published;
  private @Nullable Calls calls;
  private volatile @Nullable HandlerTransaction transaction;
  private volatile @Nullable Throwable poison;
  private volatile boolean revoked;

  AttemptContext(Environment env, Job job, Deadline deadline) {
    this.env = env;
    this.job = job;
    this.deadline = deadline;
  }

  @Override
  public void writeOnCommit(String sql, @Nullable Object... args) {
    // A lone null argument arrives as a null array.
    queue(env.store().write(sql, args == null ? new Object[] {null} : args));
  }

  @Override
  public Connection connection() throws SQLException {
    lock.lock();
    try {
      checkValid();
      HandlerTransaction open = open();
      if (!writes.isEmpty()) {
        flush(open);
      }
      return open.connection();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public <R extends @Nullable Object, E extends Exception> R call(
      Dependency dependency, String step, Dependency.Call<R, E> call) throws E {
    return calls().call(dependency, step, call);
  }

  @Override
  public <E extends Exception> void run(
      Dependency dependency, String step, Dependency.Action<E> action) throws E {
    calls().run(dependency, step, action);
  }

  @Override
  public <R extends @Nullable Object, E extends Exception> CallResult<R> callOrElse(
      Dependency dependency, String step, Dependency.Call<R, E> call, Supplier<R> fallback)
      throws E {
    return calls().callOrElse(dependency, step, call, fallback);
  }

  @Override
  public boolean tryRun(Dependency dependency, String step, Dependency.Action<?> action) {
    return calls().tryRun(dependency, step, action);
  }

  @Override
  public <R extends @Nullable Object, E extends Exception> R callAtMostOnce(
      Dependency dependency, String step, Class<R> type, Dependency.Call<R, E> call) throws E {
    return calls().callAtMostOnce(dependency, step, type, call);
  }

  @Override
  public <E extends Exception> void runAtMostOnce(
      Dependency dependency, String step, Dependency.Action<E> action) throws E {
    calls().runAtMostOnce(dependency, step, action);
  }

  @Override
  public void publish(Destination destination, OutgoingMessage message) {
    lock.lock();
    try {
      checkValid();
      if (published == null) {
        published = new ArrayList<>(2);
      }
      published.add(env.publisher().publish(destination, message, inboxHash(), published.size()));
    } finally {
      lock.unlock();
    }
  }

  @Override
  public int attempt() {
    return job.past().attempts() + 1;
  }

  @Override
  public Optional<BigInteger> fencingToken() {
    OptionalLong offset = job.raw.origin().offset();
    return offset.isPresent()
        ? Optional.of(BigInteger.valueOf(offset.getAsLong()))
        : Optional.ofNullable(job.raw.sequenceNumber());
  }

  @Override
  public UUID originHash() {
    return job.originHash();
  }

  @Override
  public boolean isOpen() {
    return !revoked && poison == null;
  }

  @Override
  public UUID inboxHash() {
    return job.bestClaim().hash();
  }

  @Override
  public UUID journalHash() {
    return Objects.requireNonNullElse(job.stepsHash(), inboxHash());
  }

  @Override
  public <E extends Throwable> E poison(E failure) {
    if (poison == null) {
      poison = failure;
    }
    return failure;
  }

  @Nullable Throwable poison() {
    return poison;
  }

  Calls calls() {
    lock.lock();
    try {
      checkValid();
      if (poison != null) {
        // A handler that caught a doubtful charge must not go on to try another provider.
        throw new IllegalStateException(
            "this attempt has failed, so it makes no more calls", poison);
      }
      if (calls == null) {
        calls = env.effects().callsOf(this);
      }
      return calls;
    } finally {
      lock.unlock();
    }
  }

  void queue(Write write) {
    lock.lock();
    try {
      checkValid();
      HandlerTransaction open = transaction;
      if (open == null || !writes.isEmpty()) {
        writes.add(write);
      } else {
        open.queue(write);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Ends the handler's use of the context, and gives the writes that have not run. */
  List<Write> seal() {
    lock.lock();
    try {
      revoked = true;
      if (calls != null) {
        calls.end();
      }
      if (published != null) {
        // Last, so that messages whose writes queue on one row get outbox ids in commit order.
        writes.addAll(published);
        job.published = true;
      }
      return writes;
    } finally {
      lock.unlock();
    }
  }

  /** Ends it from another thread, cutting its connection. */
  void revoke() {
    revoked = true;
    HandlerTransaction open = transaction;
    if (open != null) {
      open.abort();
    }
  }

  @Nullable HandlerTransaction transaction() {
    return transaction;
  }

  void checkValid() {
    if (revoked) {
      throw new IllegalStateException("this attempt is over: its handler returned or timed out");
    }
  }

  private HandlerTransaction open() {
    HandlerTransaction open = transaction;
    if (open != null) {
      return open;
    }
    // Queueing for a connection is not the handler's time.
    Duration patience = env.settings().registration().handlerTimeout();
    long began = System.nanoTime();
    deadline.extend(patience.toNanos());
    try {
      open = env.store().begin(env.settings().transactionOpener(), patience);
    } catch (StoreUnavailableException e) {
      env.storeHealth().down(e);
      throw poison(e);
    } catch (StoreBusyException e) {
      throw poison(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw poison(new IllegalStateException("interrupted while waiting for a connection", e));
    } finally {
      deadline.extend(System.nanoTime() - began - patience.toNanos());
    }
    transaction = open;
    if (revoked) {
      open.close();
      checkValid();
    }
    return open;
  }

  private void flush(HandlerTransaction open) throws SQLException {
    try {
      open.execute(List.copyOf(writes));
      writes.clear();
    } catch (SQLException e) {
      throw poison(e);
    } catch (RuntimeException e) {
      throw poison(e);
    }
  }
}
