package dev.backstop.postgres.internal.database;

import dev.backstop.spi.StoreBusyException;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The handlers' share of the pool, given out first come, first served.
 *
 * <p>While handlers queue, one that commits begins the next transaction in the same round trip and
 * passes it on. That saves each message one round trip in three.
 */
public final class HandlerConnections {
  /** How often a connection is passed on before the pool gets to tidy it up or retire it. */
  private static final int MAX_PASSES = 100;

  private final ReentrantLock lock = new ReentrantLock();
  private final Deque<Waiter> waiting = new ArrayDeque<>();
  private final boolean passesOn;
  private int free;
  private long tickets;

  /** A transaction that has its limits and has done nothing else. */
  public record Begun(Connection connection, Limits limits, int passes) {}

  private record Waiter(
      long ticket, @Nullable Limits limits, CompletableFuture<Optional<Begun>> turn) {}

  /** An application's data source may prepare a connection for each borrower, so none skips it. */
  HandlerConnections(int size, boolean ownPool) {
    this.free = size;
    this.passesOn = ownPool;
  }

  /**
   * Waits for a turn, which ends with {@link #release} or {@link #passOn}.
   *
   * @param limits those of a begun transaction that the caller could use; null if it could use none
   */
  public Optional<Begun> acquire(@Nullable Limits limits, Duration patience)
      throws InterruptedException {
    Waiter waiter;
    lock.lockInterruptibly();
    try {
      if (free > 0) {
        free--;
        return Optional.empty();
      }
      waiter = new Waiter(++tickets, limits, new CompletableFuture<>());
      waiting.add(waiter);
    } finally {
      lock.unlock();
    }
    try {
      return waiter.turn().get(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      if (giveUp(waiter)) {
        throw e;
      }
      Thread.currentThread().interrupt();
    } catch (TimeoutException | ExecutionException e) {
      if (giveUp(waiter)) {
        throw new StoreBusyException(
            "no connection came free for the handler; raise poolSize or lower concurrency", null);
      }
    }
    return waiter.turn().join();
  }

  /** The last ticket that a transaction begun from now on may go to; zero if none is worth it. */
  public long lastTicket(int passes) {
    lock.lock();
    try {
      return passesOn && passes < MAX_PASSES && !waiting.isEmpty() ? tickets : 0;
    } finally {
      lock.unlock();
    }
  }

  /**
   * Ends a turn if the next in line takes the transaction. It must have asked before that began, or
   * its snapshot could miss the previous message of its key.
   */
  public boolean passOn(Begun begun, long lastTicket) {
    lock.lock();
    try {
      Waiter next = waiting.peek();
      return next != null
          && next.ticket() <= lastTicket
          && begun.limits().equals(next.limits())
          && waiting.remove().turn().complete(Optional.of(begun));
    } finally {
      lock.unlock();
    }
  }

  public void release() {
    lock.lock();
    try {
      if (waiting.isEmpty()) {
        free++;
      } else {
        waiting.remove().turn().complete(Optional.empty());
      }
    } finally {
      lock.unlock();
    }
  }

  /** False if its turn has come after all. */
  private boolean giveUp(Waiter waiter) {
    lock.lock();
    try {
      return waiting.remove(waiter);
    } finally {
      lock.unlock();
    }
  }
}
