package dev.backstop.postgres.internal.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** On which servers the inbox is, and what follows from that for a transaction. Thread-safe. */
public sealed interface Topology permits OneServer, CitusCluster {
  /** Whether the inbox is spread over several servers. */
  boolean isDistributed();

  /** The statement to run in this one's place. */
  NamedSql adapt(NamedSql sql);

  /** What must be sent ahead of a statement, apart from the planner's settings. */
  List<String> before(NamedSql sql);

  /** What makes a transaction commit on all of its servers or on none, whatever else it runs. */
  List<String> atomicCommit();

  /**
   * What gives the transaction's other servers a lock timeout.
   *
   * @param value SQL for milliseconds, or {@code default}
   */
  List<String> remoteLockTimeout(String value);

  /**
   * Commits.
   *
   * @throws SQLException that tells of an outage, if it has committed but a server has yet to learn
   */
  void commit(Connection connection) throws SQLException;

  /**
   * Waits until all that has committed so far shows on every server.
   *
   * @throws SQLException that tells of an outage, if that takes long or a server cannot be reached
   */
  void awaitCommits(Transaction tx) throws SQLException;

  /** The same in a transaction of its own, failing with {@code StoreUnavailableException}. */
  void awaitCommits();

  /** Whether the servers themselves hold locks, for which no message is to blame. */
  boolean holdsLocks();
}
