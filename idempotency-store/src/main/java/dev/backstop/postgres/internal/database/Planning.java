package dev.backstop.postgres.internal.database;

/**
 * How PostgreSQL is to plan a statement. A {@code -- plan:} line under the statement's name chooses
 * one, and {@code planning.sql} explains them.
 */
public enum Planning {
  LOOKUP("planning.lookup"),
  SCAN("planning.scan"),
  PAGE("planning.page"),

  /** Takes the place of any other, for a statement that names a distributed inbox. */
  SHARDS("citus.plan_for_shards"),

  /** For a statement whose plan cannot go wrong, which runs under whatever settings it finds. */
  ANY("planning.usual");

  /** The name of the statement that makes the settings. */
  final String statement;

  Planning(String statement) {
    this.statement = statement;
  }
}
