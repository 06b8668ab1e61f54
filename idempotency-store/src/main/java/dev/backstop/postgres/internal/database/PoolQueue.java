package dev.backstop.postgres.internal.database;

import dev.backstop.spi.StoreBusyException;
import java.sql.SQLTransientConnectionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/**
 * The way to the pool. While the pool is empty, callers get their connections in the order of
 * asking: left to itself, HikariCP lets busy threads pass a heartbeat until that times out. And a
 * timeout that only says that the pool is busy is told from an outage.
 */
public final class PoolQueue {
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(5);
  // A failure that comes sooner was no wait for a connection.
  private static final long SHORTEST_TIMEOUT = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long LONG_WAIT = TimeUnit.SECONDS.toNanos(1);
  private static final long BUSY_FOR = TimeUnit.SECONDS.toNanos(10);

  private final BooleanSupplier allLent;
  private final IntSupplier inUse;
  private final int size;
  private final ReentrantLock front = new ReentrantLock(true);
  private volatile long answeredAt = System.nanoTime();
  private volatile long busyUntil = System.nanoTime();

  /** Gets a connection, or something that holds one. */
  @FunctionalInterface
  public interface Source<T, E extends Exception> {
    T get() throws E;
  }

  /**
   * @param allLent whether Backstop holds every connection; quick
   * @param inUse how many connections are in use, by anyone
   */
  PoolQueue(BooleanSupplier allLent, IntSupplier inUse, int size) {
    this.allLent = allLent;
    this.inUse = inUse;
    this.size = size;
  }

  /**
   * Takes from the pool.
   *
   * @throws StoreBusyException if no connection came free in time, though the database answers
   */
  public <T, E extends Exception> T take(Source<T, E> source) throws E {
    long began = System.nanoTime();
    boolean queues = front.isLocked() || front.hasQueuedThreads() || allLent.getAsBoolean();
    boolean atFront = queues && awaitFront();
    long asked = System.nanoTime();
    try {
      T taken = source.get();
      if (System.nanoTime() - began > LONG_WAIT && (queues || inUse.getAsInt() >= size)) {
        noteBusy();
      }
      return taken;
    } catch (Exception e) {
      if (e.getCause() instanceof InterruptedException) {
        throw interrupted(e);
      }
      if (!isOnlyBusy(e, asked)) {
        throw e;
      }
      noteBusy();
      throw new StoreBusyException("no connection of the pool came free in time", e);
    } finally {
      if (atFront) {
        front.unlock();
      }
    }
  }

  /** Notes that the database has just answered. */
  void answered() {
    answeredAt = System.nanoTime();
  }

  boolean isBusy() {
    return busyUntil - System.nanoTime() > 0;
  }

  /** Past its patience a caller goes to the pool anyway, or it would never learn of an outage. */
  private boolean awaitFront() {
    try {
      return front.tryLock(PATIENCE, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw interrupted(e);
    }
  }

  /** A consumer that stops interrupts its threads, which says nothing of the database. */
  private static StoreBusyException interrupted(Exception cause) {
    return new StoreBusyException("interrupted while waiting for a connection", cause);
  }

  /** If the connections in use hang, their own time limits end them, and that is the outage. */
  private boolean isOnlyBusy(Exception failure, long asked) {
    long waited = System.nanoTime() - asked;
    // HikariCP gives its last failure to connect as the cause of a timeout. Without one, a pool
    // that is not full is only slow to grow.
    boolean plainTimeout =
        SqlErrors.innermost(failure) instanceof SQLTransientConnectionException timeout
            && timeout.getCause() == null;
    return waited >= SHORTEST_TIMEOUT
        && (answeredAt - asked > waited / 2 || (plainTimeout && inUse.getAsInt() > 0));
  }

  private void noteBusy() {
    busyUntil = System.nanoTime() + BUSY_FOR;
  }
}
