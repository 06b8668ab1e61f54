package dev.backstop.postgres.internal.database;

import java.util.HashMap;
import java.util.Map;

/** The statements of one SQL resource, each under a {@code -- name:} line. */
public final class Sql {
  private final String resource;
  private final Map<String, String> statements = new HashMap<>();

  Sql(String resource, String text) {
    this.resource = resource;
    String[] parts = text.split("(?m)^-- name: ", -1);
    for (int i = 1; i < parts.length; i++) {
      int endOfName = parts[i].indexOf('\n');
      statements.put(
          parts[i].substring(0, endOfName).strip(),
          parts[i].substring(endOfName).replaceAll("(?m)^\\s*--.*$", "").strip());
    }
  }

  /** Every statement, by its name. */
  public Map<String, String> all() {
    return Map.copyOf(statements);
  }

  /** The statement with this name. */
  public String get(String name) {
    String statement = statements.get(name);
    if (statement == null) {
      throw new IllegalArgumentException(resource + " has no statement " + name);
    }
    return statement;
  }
}
