package dev.backstop.internal.run;

import dev.backstop.PermanentException;
import dev.backstop.internal.common.QueuedBytes;
import dev.backstop.internal.workers.Deadline;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.OpenTransaction;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import dev.backstop.spi.TransactionOpener;
import dev.backstop.spi.Write;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt is to commit: its queued statements, its published messages, and its transaction
 * if it has opened one. The messages of a batch share it. Thread-safe.
 *
 * @param <X> the kind of transaction
 */
final class AttemptWrites<X extends OpenTransaction.Owner> {
  /** Also held while a context starts a call, so that none starts once the attempt is sealed. */
  final ReentrantLock lock = new ReentrantLock();

  private final AttemptContext.Factory factory;
  private final Begin<X> begin;
  private final Deadline deadline;
  private final QueueGuard guard;
  private final List<Write> writes = new ArrayList<>(2);
  private @Nullable List<Write> published;
  private volatile @Nullable X transaction;
  private volatile @Nullable Throwable poison;
  private volatile boolean revoked;

  /** One of the store's ways to open a transaction. */
  interface Begin<X> {
    X begin(ConsumerStore store, @Nullable TransactionOpener opener, Duration patience)
        throws InterruptedException;
  }

  AttemptWrites(AttemptContext.Factory factory, Begin<X> begin, Deadline deadline) {
    this.factory = factory;
    this.begin = begin;
    this.deadline = deadline;
    this.guard = new QueueGuard(factory.queued(), deadline, factory.clock());
  }

  /** A framework's data access joins only a transaction that is open before the handler runs. */
  void openForFramework() throws SQLException {
    if (factory.opener() != null) {
      connection();
    }
  }

  Write writeOnCommit(String sql, @Nullable Object @Nullable [] args) {
    // A lone null argument arrives as a null array.
    @Nullable Object[] given = args == null ? new Object[] {null} : args;
    makeRoomToCopy(QueueGuard.bytesToCopy(given));
    Write write = factory.store().write(sql, given);
    queue(write);
    return write;
  }

  Connection connection() throws SQLException {
    lock.lock();
    try {
      checkValid();
      X open = transaction;
      if (open == null) {
        open = open();
        if (revoked) {
          open.lent().close();
          checkValid();
        }
      }
      if (!writes.isEmpty()) {
        flush(open);
      }
      return open.lent().connection();
    } finally {
      lock.unlock();
    }
  }

  /** Keeps the write that publishes a message. Call it under the lock. */
  void publish(Write write) {
    keep(write);
    if (published == null) {
      published = new ArrayList<>(2);
    }
    published.add(write);
  }

  boolean hasPublished() {
    return published != null;
  }

  /** The failure after which none of this may commit, even if the handler swallowed it. */
  @Nullable Throwable poison() {
    return poison;
  }

  boolean isOpen() {
    return !revoked && poison == null;
  }

  void checkValid() {
    if (revoked) {
      throw new IllegalStateException("this attempt is over: its handler returned or timed out");
    }
  }

  /** The memory that its writes take, to be given back when they have committed or been dropped. */
  QueuedBytes.Share queuedBytes() {
    return guard.share;
  }

  /** Ends the handler's use of it, and gives the writes that have not run. */
  List<Write> seal() {
    lock.lock();
    try {
      revoked = true;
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
    X open = transaction;
    if (open != null) {
      open.lent().abort();
    }
  }

  @Nullable X transaction() {
    return transaction;
  }

  /** Its transaction, which is opened now if the handler has not done so. */
  X transactionToCommit() {
    X open = transaction;
    return open != null ? open : open();
  }

  /** Whether it has a transaction in which no more statements can run. */
  boolean isBeyondUse() {
    X open = transaction;
    return open != null && (open.lent().lost() || open.lent().hasFailed());
  }

  /** Rolls back what is not committed, and says whether the connection had been lost. */
  boolean close() {
    X open = transaction;
    if (open != null) {
      open.lent().close();
    }
    return open != null && open.lent().lost();
  }

  <E extends Throwable> E poison(E failure) {
    if (poison == null) {
      poison = failure;
    }
    return failure;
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
      X open = transaction;
      if (open == null || !writes.isEmpty()) {
        keep(write);
        writes.add(write);
      } else {
        open.lent().queue(write);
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

  private X open() {
    // Queueing for a connection is not the handler's time.
    Duration patience = factory.handlerTimeout();
    long began = factory.clock().now();
    deadline.extend(patience.toNanos());
    try {
      X open = begin.begin(factory.store(), factory.opener(), patience);
      transaction = open;
      return open;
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
  }

  private void flush(X open) throws SQLException {
    try {
      open.lent().execute(List.copyOf(writes));
      writes.clear();
    } catch (SQLException e) {
      throw poison(e);
    } catch (RuntimeException e) {
      throw poison(e);
    }
  }
}
