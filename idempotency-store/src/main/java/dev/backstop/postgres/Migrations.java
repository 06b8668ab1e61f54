package dev.backstop.postgres;

/** What opening a store does about a schema that is older than the code. */
public enum Migrations {
  /** Brings it up to date. Safe when several instances start at once. */
  APPLY,
  /** Refuses it, changing nothing. Needs no right to change the schema. */
  VALIDATE
}
