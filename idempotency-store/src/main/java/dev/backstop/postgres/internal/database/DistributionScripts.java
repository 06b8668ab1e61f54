package dev.backstop.postgres.internal.database;

import static java.util.Objects.requireNonNull;

/** The scripts that spread the inbox over a Citus cluster. */
public final class DistributionScripts {
  private DistributionScripts() {}

  /** What {@link Migrator#distribute} would run on a schema at this version, for psql. */
  public static String asOneScript(String schema, int fromVersion) {
    return MigrationScripts.asOneScript(
        schema, fromVersion, checks(schema) + '\n', steps(schema) + '\n');
  }

  /** Raises an error for people if the store must not be distributed. */
  static String checks(String schema) {
    String misplaced =
        requireNonNull(Database.statementsIn("citus", schema).get("citus.misplaced"))
            .text()
            .replace("?", "'{" + String.join(",", MigrationScripts.tables(schema)) + "}'");
    return Database.read("migrations/may_distribute.sql", schema)
        .orElseThrow()
        .replace("{misplaced}", misplaced);
  }

  /** For a schema that is up to date. */
  static String steps(String schema) {
    return Database.read("migrations/distribute.sql", schema).orElseThrow();
  }
}
