package dev.backstop.testkit.internal;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/** Creates databases on any PostgreSQL server. */
public final class Databases {
  private Databases() {}

  /** Creates an empty database and returns its name. */
  public static String create(String jdbcUrl) {
    String name = "db_" + UUID.randomUUID().toString().replace("-", "").substring(0, 12);
    try (Connection connection = DriverManager.getConnection(jdbcUrl);
        Statement statement = connection.createStatement()) {
      statement.execute("create database " + name);
      return name;
    } catch (SQLException e) {
      throw new IllegalStateException("Could not create a database: " + e.getMessage(), e);
    }
  }
}
