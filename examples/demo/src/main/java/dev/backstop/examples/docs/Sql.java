package dev.backstop.examples.docs;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;

/** A tool in docs/getting-started.md, for readers without psql. */
public class Sql {
  public static void main(String[] args) throws Exception {
    try (Connection connection = DriverManager.getConnection(Ledger.DATABASE);
        Statement statement = connection.createStatement()) {
      if (statement.execute(String.join(" ", args))) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          System.out.println(rows.getString(1));
        }
      }
    }
  }
}
