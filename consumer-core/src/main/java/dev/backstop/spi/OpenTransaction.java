package dev.backstop.spi;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * A transaction that is lent to a handler. While the handler runs, its threads may share it. Once
 * it has returned, only {@link #abort()} may be called from another thread.
 */
public interface OpenTransaction extends AutoCloseable {
  /**
   * Runs the queued writes, and gives the connection to lend to the handler, which cannot end the
   * transaction through it.
   */
  Connection connection() throws SQLException;

  /** Runs writes now, after those that are queued. */
  void execute(List<Write> writes) throws SQLException;

  /**
   * Queues a write. It runs before the handler's next statement or savepoint, or else at the
   * commit. If it fails, so does the commit.
   */
  void queue(Write write);

  /** Whether the connection was lost, so that a failure is the store's and not the message's. */
  boolean lost();

  /** Whether a statement has failed, and no savepoint has recovered from that. Makes no call. */
  boolean hasFailed();

  /** Cuts the connection. */
  void abort();

  /** Rolls back whatever is not committed, and gives up the connection. */
  @Override
  void close();

  /** What ends such a transaction, once the handler has returned. */
  interface Owner {
    /** The transaction. */
    OpenTransaction lent();
  }
}
