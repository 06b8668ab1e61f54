package dev.backstop.postgres.internal.database;

import dev.backstop.Credentials;
import dev.backstop.spi.CurrentCredentials;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;

/** Opens each connection with the credentials of that moment. HikariCP's own hook needs 7.0. */
final class RotatingDataSource implements DataSource {
  private final DataSource driver;
  private final CurrentCredentials credentials;

  RotatingDataSource(DataSource driver, CurrentCredentials credentials) {
    this.driver = driver;
    this.credentials = credentials;
  }

  @Override
  public Connection getConnection() throws SQLException {
    Credentials now = credentials.get();
    return driver.getConnection(now.user(), now.password());
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return driver.getConnection(user, password);
  }

  @Override
  public PrintWriter getLogWriter() throws SQLException {
    return driver.getLogWriter();
  }

  @Override
  public void setLogWriter(PrintWriter out) throws SQLException {
    driver.setLogWriter(out);
  }

  @Override
  public int getLoginTimeout() throws SQLException {
    return driver.getLoginTimeout();
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    driver.setLoginTimeout(seconds);
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return driver.getParentLogger();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return driver.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return driver.isWrapperFor(type);
  }
}
