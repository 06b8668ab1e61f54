package dev.backstop.internal.run;

import dev.backstop.CallResult;
import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.QueuedBytes;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.effects.Caller;
import dev.backstop.internal.effects.Calls;
import dev.backstop.internal.effects.Effects;
import dev.backstop.internal.outbox.Publisher;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.workers.Deadline;
import dev.backstop.spi.CallsMade;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Destination;
import dev.backstop.spi.HandlerTransaction;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import dev.backstop.spi.TransactionOpener;
import dev.backstop.spi.Write;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The context of one attempt. A handler may share it among threads. */
public final class AttemptContext implements HandlerContext, Caller {
  private final Factory factory;
  private final Inbound message;
  private final Admission.Ready identity;
  private final Deadline deadline;
  private final QueueGuard guard;
  private final ReentrantLock lock = new ReentrantLock();
  private final List<Write> writes = new ArrayList<>(2);
  private @Nullable List<Write> published;
  private volatile @Nullable Calls calls;
  private volatile boolean mayCall;
  private volatile @Nullable HandlerTransaction transaction;
  private volatile @Nullable Throwable poison;
  private volatile boolean revoked;

  /**
   * What all of a consumer's contexts use.
   *
   * @param opener who opens handlers' transactions; null for the store itself
   */
  public record Factory(
      ConsumerStore store,
      StoreHealth storeHealth,
      @Nullable TransactionOpener opener,
      Effects effects,
      Publisher publisher,
      QueuedBytes queued,
      Duration handlerTimeout,
      NanoClock clock) {}

  AttemptContext(Factory factory, Inbound message, Admission.Ready identity, Deadline deadline) {
    this.factory = factory;
    this.message = message;
    this.identity = identity;
    this.deadline = deadline;
    this.guard = new QueueGuard(factory.queued(), deadline, factory.clock());
  }

  /** Prepares what must be in place before the handler, and runs it. */
  void runHandler(Decoded<?> decoded) throws Exception {
    if (message.history().hasSteps()) {
      startedCalls().resume();
    }
    if (factory.opener() != null) {
      connection(); // the framework's data access joins only a transaction that is already open
    }
    decoded.handle(this);
  }

  @Override
  public void writeOnCommit(String sql, @Nullable Object... args) {
    // A lone null argument arrives as a null array.
    @Nullable Object[] given = args == null ? new Object[] {null} : args;
    makeRoomToCopy(QueueGuard.bytesToCopy(given));
    queue(factory.store().write(sql, given));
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
  public void publish(Destination destination, OutgoingMessage outgoing) {
    lock.lock();
    try {
      checkValid();
      if (published == null) {
        published = new ArrayList<>(2);
      }
      Write write =
          factory
              .publisher()
              .publish(destination, outgoing, identity.claim().hash(), published.size());
      keep(write);
      published.add(write);
    } finally {
      lock.unlock();
    }
  }

  @Override
  public int attempt() {
    return message.history().attempts() + 1;
  }

  @Override
  public Optional<BigInteger> fencingToken() {
    OptionalLong offset = message.message().origin().offset();
    return offset.isPresent()
        ? Optional.of(BigInteger.valueOf(offset.getAsLong()))
        : Optional.ofNullable(message.message().sequenceNumber());
  }

  @Override
  public UUID originHash() {
    return message.originHash();
  }

  @Override
  public boolean isOpen() {
    return !revoked && poison == null;
  }

  @Override
  public UUID effectsHash() {
    return identity.effectsHash();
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

  boolean hasPublished() {
    return published != null;
  }

  /** Thread-safe. */
  CallsMade callsMade() {
    Calls made = calls;
    return new CallsMade(
        identity.effectsHash(), made == null ? Set.of() : made.succeeded(), mayCall);
  }

  /** For a call that the handler is about to make. */
  private Calls calls() {
    lock.lock();
    try {
      checkValid();
      if (poison != null) {
        // A handler that caught a doubtful charge must not go on to try another provider.
        throw new IllegalStateException(
            "this attempt has failed, so it makes no more calls", poison);
      }
      if (!mayCall) {
        reserveIdentity();
        mayCall = true;
      }
      return startedCalls();
    } finally {
      lock.unlock();
    }
  }

  private Calls startedCalls() {
    Calls started = calls;
    if (started == null) {
      started = factory.effects().callsOf(this);
      calls = started;
    }
    return started;
  }

  private void reserveIdentity() {
    try {
      if (identity.mustReserve()
          && !factory.store().journal().reserve(identity.claimToWin(), message.originHash())) {
        throw new ReservedException();
      }
    } catch (RuntimeException e) {
      throw poison(e);
    }
  }

  /** The store copies a write's arrays, so a handler that has to wait must do so before that. */
  private void makeRoomToCopy(long bytes) {
    if (bytes == 0) {
      return;
    }
    lock.lock();
    try {
      checkValid();
      if (transaction == null) {
        guard.reserve(bytes);
      }
    } catch (PermanentException e) {
      throw poison(e);
    } finally {
      lock.unlock();
    }
  }

  private void queue(Write write) {
    lock.lock();
    try {
      checkValid();
      HandlerTransaction open = transaction;
      if (open == null || !writes.isEmpty()) {
        keep(write);
        writes.add(write);
      } else {
        open.queue(write);
        if (guard.mustSendAfter(write)) {
          flush(open);
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException("the queued writes could not be sent", e);
    } finally {
      lock.unlock();
    }
  }

  private void keep(Write write) {
    try {
      guard.keep(write, transaction == null);
    } catch (PermanentException e) {
      throw poison(e); // a handler that catches it must not commit half of its writes
    }
    checkValid();
  }

  /** The memory that its writes take, to be given back when the turn is over. */
  QueuedBytes.Share queuedBytes() {
    return guard.share;
  }

  /** Ends the handler's use of the context, and gives the writes that have not run. */
  List<Write> seal() {
    lock.lock();
    try {
      revoked = true;
      Calls made = calls;
      if (made != null) {
        made.end();
      }
      if (published != null) {
        // Last, so that messages whose writes queue on one row get outbox ids in commit order.
        writes.addAll(published);
      }
      guard.share.countAll();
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

  private void checkValid() {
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
    Duration patience = factory.handlerTimeout();
    long began = factory.clock().now();
    deadline.extend(patience.toNanos());
    try {
      open = factory.store().begin(factory.opener(), patience);
    } catch (StoreUnavailableException e) {
      factory.storeHealth().down(e);
      throw poison(e);
    } catch (StoreBusyException e) {
      throw poison(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw poison(new IllegalStateException("interrupted while waiting for a connection", e));
    } finally {
      deadline.extend(factory.clock().now() - began - patience.toNanos());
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
