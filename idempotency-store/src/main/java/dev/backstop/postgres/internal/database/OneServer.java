package dev.backstop.postgres.internal.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Plain PostgreSQL, where a commit is atomic and shows at once. */
final class OneServer implements Topology {
  @Override
  public boolean isDistributed() {
    return false;
  }

  @Override
  public NamedSql adapt(NamedSql sql) {
    return sql;
  }

  @Override
  public List<String> before(NamedSql sql) {
    return List.of();
  }

  @Override
  public List<String> atomicCommit() {
    return List.of();
  }

  @Override
  public List<String> remoteLockTimeout(String value) {
    return List.of();
  }

  @Override
  public void commit(Connection connection) throws SQLException {
    connection.commit();
  }

  @Override
  public void awaitCommits(Transaction tx) {}

  @Override
  public void awaitCommits() {}

  @Override
  public boolean holdsLocks() {
    return false;
  }
}
