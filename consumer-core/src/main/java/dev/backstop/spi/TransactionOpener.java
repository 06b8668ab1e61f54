package dev.backstop.spi;

import java.sql.Connection;

/**
 * Lets a framework own each handler's transaction, so that its own data access joins it. The
 * transaction is opened on the handler's thread before the handler runs, and ended there.
 */
public interface TransactionOpener {
  /** Begins a transaction on the store's database and binds it to this thread. */
  Transaction open() throws Exception;

  /** An open transaction. */
  interface Transaction {
    /** Its connection. */
    Connection connection();

    /** Makes the framework's data access use this view of its connection until the commit. */
    void use(Connection guarded);

    /** Sends the changes that the framework holds back, if called on the transaction's thread. */
    void flush();

    /**
     * For a rehearsal: does all that comes before a commit, and throws if that would fail. Another
     * message may then use the transaction, and finds nothing cached from this one.
     */
    default void rehearseCommit() {
      flush();
    }

    /**
     * Prepares for several messages in turn, before the first.
     *
     * @return what is to run between two of them
     */
    default Boundary share() {
      throw new OwnTransactionException("this framework");
    }

    /**
     * Flushes, runs {@code claim} as the last work on the connection, and commits. Throws, having
     * committed nothing, if {@code claim} throws or the transaction can only roll back. Either way,
     * the connection may have been given back.
     *
     * @param committed runs after the commit, before the connection is given back
     */
    void commit(Runnable claim, Runnable committed) throws Exception;

    /** Rolls back unless committed, and unbinds. Always called, and never throws. */
    void close();
  }

  /** Keeps apart what a framework holds for the messages of one transaction. */
  interface Boundary {
    /** Whether some of its SQL goes past the connection that it was told to use. */
    boolean hidesSql();

    /**
     * Does for one message all that comes before a commit, and throws if that would fail.
     *
     * @param nextRepeatsKey whether the next message has the key of one that has run in it
     * @return false if the next message could find a trace of this one, or miss what an earlier one
     *     of its key does after the commit, so that none may follow
     */
    boolean endMessage(boolean nextRepeatsKey);
  }
}
