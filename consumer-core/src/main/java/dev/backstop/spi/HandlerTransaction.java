package dev.backstop.spi;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A handler's own transaction. Only {@link #abort()} may be called from another thread. */
public interface HandlerTransaction extends AutoCloseable {
  /** The connection to lend to the handler, which cannot end the transaction through it. */
  Connection connection();

  /** Runs queued writes now. */
  void execute(List<Write> writes) throws SQLException;

  /**
   * Runs the remaining writes, claims and commits; commits nothing unless the result is {@link
   * Result#RECORDED}.
   *
   * @throws Exception if the transaction had failed, even if the handler swallowed that
   */
  Result commit(Outcome.Done done) throws Exception;

  /** Whether the connection was lost, so that a failure is the store's and not the message's. */
  boolean lost();

  /** Cuts the connection. */
  void abort();

  /** Rolls back whatever is not committed, and gives up the connection. */
  @Override
  void close();
}
