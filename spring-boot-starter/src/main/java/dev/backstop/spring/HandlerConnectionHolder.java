package dev.backstop.spring;

import java.sql.Connection;
import org.springframework.jdbc.datasource.ConnectionHolder;

/**
 * Stands in for the holder of a message's transaction while its handler runs, so that JdbcTemplate
 * and nested transactions use the same connection as {@code ctx.connection()}. Backstop then sees
 * their savepoints, settings and failures.
 */
final class HandlerConnectionHolder extends ConnectionHolder {
  private final ConnectionHolder original;

  /**
   * {@code ownsTransaction} is false under JPA, whose manager only lends its connection to JDBC.
   */
  HandlerConnectionHolder(ConnectionHolder original, Connection lent, boolean ownsTransaction) {
    super(lent, ownsTransaction);
    this.original = original;
    setSynchronizedWithTransaction(original.isSynchronizedWithTransaction());
    if (original.getDeadline() != null) {
      setTimeoutInMillis(
          original.getDeadline().toInstant().toEpochMilli() - System.currentTimeMillis());
    }
  }

  @Override
  public void setRollbackOnly() {
    original.setRollbackOnly();
  }

  @Override
  public void resetRollbackOnly() {
    original.resetRollbackOnly();
  }

  @Override
  public boolean isRollbackOnly() {
    return original.isRollbackOnly();
  }
}
