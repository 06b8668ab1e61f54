package dev.backstop.internal.run;

import dev.backstop.CallResult;
import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.IgnoredException;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.QueuedBytes;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.effects.CallRules;
import dev.backstop.internal.effects.Caller;
import dev.backstop.internal.effects.Calls;
import dev.backstop.internal.effects.Effects;
import dev.backstop.internal.outbox.Publisher;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.Turn;
import dev.backstop.spi.CallsMade;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.StoreUnavailableException;
import dev.backstop.spi.TransactionOpener;
import dev.backstop.spi.Write;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One message's context in one attempt. A handler may share it among threads. */
public final class AttemptContext implements HandlerContext, Caller {
  private static final Duration LONGEST_DEFERRAL = Duration.ofDays(36_500);

  private final Factory factory;

  private final Inbound message;
  private final Admission.Ready identity;
  private final AttemptWrites<?> writes;
  private final Place place;
  private int published;
  private volatile @Nullable Decoded<?> running;
  private volatile @Nullable Calls calls;
  private volatile boolean mayCall;
  private volatile @Nullable Throwable poison;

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

  /** For a turn whose message is ready. */
  AttemptContext(Factory factory, Turn turn, AttemptWrites<?> writes, Place place) {
    this.factory = factory;

    this.message = turn.message();
    this.identity = (Admission.Ready) turn.admission();
    this.writes = writes;
    this.place = place;
  }

  /** Prepares what must be in place before the handler, and runs it. */
  void runHandler(Decoded<?> decoded) throws Exception {
    running = decoded;
    if (message.history().hasSteps()) {
      startedCalls().resume();
    }
    writes.openForFramework();
    try {
      decoded.handle(this);
    } catch (DeferredException | IgnoredException | OwnCallException noFailure) {
      poison(noFailure); // here, or the trace would show an error
    }
  }

  @Override
  public void writeOnCommit(String sql, @Nullable Object... args) {
    place.wrote(writes.writeOnCommit(sql, args));
  }

  @Override
  public Connection connection() throws SQLException {
    return writes.connection();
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
    writes.lock.lock();
    try {
      writes.checkValid();
      Write write =
          factory.publisher().publish(destination, outgoing, identity.claim().hash(), published);
      published++;
      if (place.sendsTo(destination)) {
        writes.publish(write);
        place.wrote(write);
      }
    } catch (StoreUnavailableException e) {
      throw writes.poison(e); // a handler that catches it must not commit without the message
    } finally {
      writes.lock.unlock();
    }
  }

  @Override
  public void deferUntil(Instant time) {
    writes.checkValid();
    Instant now = Instant.ofEpochMilli(factory.store().nowMillis());
    if (time.isAfter(now.plus(LONGEST_DEFERRAL))) {
      throw new PermanentException(
          "deferUntil was given %s, which is more than 100 years ahead; were milliseconds read as seconds?"
              .formatted(time));
    } else if (time.isAfter(now)) {
      throw poison(new DeferredException(time.plusNanos(999_999).toEpochMilli()));
    }
  }

  @Override
  public boolean reprocessing() {
    return message instanceof Inbound.Reprocessed;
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
  public CallRules callRules() {
    return place.callRules();
  }

  @Override
  public Optional<Callable<Optional<?>>> lookup(String step, String key) {
    return Optional.ofNullable(running).flatMap(decoded -> decoded.lookup(step, key));
  }

  @Override
  public boolean isOpen() {
    return writes.isOpen() && poison == null;
  }

  @Override
  public UUID effectsHash() {
    return identity.effectsHash();
  }

  @Override
  public UUID failureHash() {
    return place.failureHash(identity.effectsHash());
  }

  @Override
  public <E extends Throwable> E poison(E failure) {
    if (poison == null) {
      poison = failure;
    }
    return failure;
  }

  /** What has failed this message, even if the handler swallowed it. Its writes may have more. */
  @Nullable Throwable poison() {
    return poison;
  }

  /** Fails the message at its handler's wish, which comes too late once the attempt is over. */
  void fail(Throwable failure) {
    writes.lock.lock();
    try {
      writes.checkValid();
      poison(failure);
    } finally {
      writes.lock.unlock();
    }
  }

  /** Call it once the writes are sealed, since a step may still be running on another thread. */
  void end() {
    Calls made = calls;
    if (made != null) {
      made.end();
    }
  }

  /** Thread-safe. */
  CallsMade callsMade() {
    Calls made = calls;
    return new CallsMade(
        identity.effectsHash(), made == null ? Set.of() : made.succeeded(), mayCall);
  }

  /** For a call that the handler is about to make. */
  private Calls calls() {
    writes.lock.lock();
    try {
      writes.checkValid();
      if (!isOpen()) {
        // A handler that caught a doubtful charge must not go on to try another provider.
        throw new IllegalStateException(
            "this attempt has failed, so it makes no more calls",
            poison != null ? poison : writes.poison());
      }
      if (!mayCall) {
        place.beforeCall();
        reserveIdentity();
        mayCall = true;
      }
      return startedCalls();
    } finally {
      writes.lock.unlock();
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
}
