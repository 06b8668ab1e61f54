package dev.backstop.postgres.internal.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A borrowed connection that can be cut from another thread until it has been given back. */
public final class Loan implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Loan.class);

  public final Connection connection;
  private final long deadline;
  private final Set<Loan> open;
  private final ReentrantLock lock = new ReentrantLock();
  private final AtomicBoolean closed = new AtomicBoolean();
  private boolean ended;
  private volatile boolean aborted;

  Loan(Connection connection, Duration limit, Set<Loan> open) {
    this.connection = connection;
    this.deadline = System.nanoTime() + limit.toNanos();
    this.open = open;
  }

  boolean overdue() {
    return System.nanoTime() - deadline > 0;
  }

  public boolean aborted() {
    return aborted;
  }

  /** Closes the socket. Unlike a read timeout, this also ends a write into a black hole. */
  public void abort() {
    lock.lock();
    try {
      if (!ended && !aborted) {
        aborted = true;
        connection.abort(Runnable::run);
      }
    } catch (SQLException | RuntimeException e) {
      log.debug("Could not abort a connection", e);
    } finally {
      lock.unlock();
    }
  }

  /** Ends the loan of a connection that someone else gives back. */
  public void forget() {
    lock.lock();
    try {
      ended = true;
    } finally {
      lock.unlock();
    }
    open.remove(this);
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return; // a timeout and its handler may both get here
    }
    try {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    } catch (SQLException e) {
      abort();
    }
    forget();
    try {
      connection.close();
    } catch (SQLException e) {
      log.debug("Could not give back a connection", e);
    }
  }
}
