package dev.backstop.postgres.internal.database;

import dev.backstop.BackstopException;
import dev.backstop.postgres.Migrations;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreRefusedException;
import dev.backstop.spi.StoreUnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** Brings the schema to the version of this code, or refuses one that does not fit. */
public final class Migrator {
  private static final Limits LIMITS = new Limits(Duration.ofMinutes(10), Duration.ofHours(1));
  // Copying a large inbox takes hours.
  private static final Limits DISTRIBUTING = new Limits(Duration.ofMinutes(10), Duration.ofDays(7));
  private static final String RAISED = "P0001";
  private static final int OLDEST_SERVER = 13;

  private final Database database;
  private final String table;
  private final List<String> scripts;

  /** A migrator for this database's schema. */
  public Migrator(Database database) {
    this.database = database;
    this.table = MigrationScripts.table(database.schema());
    this.scripts = MigrationScripts.of(database.schema());
  }

  /** Returns only if the schema is now at this code's version. */
  public void run(Migrations mode) {
    int found = foundVersion();
    explained("read", () -> database.transaction(Limits.LONG, Transaction::readTopology));
    if (found == scripts.size()) {
      return;
    }
    if (mode == Migrations.VALIDATE) {
      throw new BackstopException(
          found == 0
              ? "This database has no Backstop tables in schema %s. Check the database and the schema, run 'redrive-cli migrate', or start a consumer with migrations set to APPLY."
                  .formatted(database.schema())
              : "Schema %s is at version %d, but this code needs %d. Run 'redrive-cli migrate', or start a consumer of this release with migrations set to APPLY."
                  .formatted(database.schema(), found, scripts.size()));
    }
    explained("migrate", () -> database.transaction(LIMITS, this::apply));
  }

  /**
   * Migrates, and distributes the inbox, in one transaction. False if it was distributed before.
   */
  public boolean distribute() {
    foundVersion();
    return explained("distribute", () -> database.transaction(DISTRIBUTING, this::distribute));
  }

  private boolean distribute(Transaction tx) throws SQLException {
    tx.sql("schema.lock").bind("table", table).forEach(row -> {});
    try {
      execute(tx, DistributionScripts.checks(database.schema()));
    } catch (SQLException e) {
      if (SqlErrors.state(e).equals(RAISED)) {
        throw new BackstopException(SqlErrors.describe(e) + ". Nothing was changed.");
      }
      throw e;
    }
    boolean was =
        tx.sql("citus.state")
            .one(row -> row.getBoolean("has_shards") && row.getBoolean("has_functions"));
    apply(tx);
    if (!was) {
      execute(tx, DistributionScripts.steps(database.schema()));
    }
    return !was;
  }

  /** The schema's version; 0 if it has no tables. */
  public int foundVersion() {
    explained("read", () -> database.transaction(Limits.LONG, this::checkServer));
    return explained("read", () -> database.transaction(Limits.LONG, this::version));
  }

  private int checkServer(Transaction tx) throws SQLException {
    // The driver then mixes up the results of statements that are sent together.
    if (tx.prepareThreshold() < 0) {
      throw new BackstopException(
          "Backstop cannot work with the JDBC option prepareThreshold=-1. Remove it, or set it to 1.");
    }
    Connection connection = tx.connection();
    int major = connection.getMetaData().getDatabaseMajorVersion();
    if (major < OLDEST_SERVER) {
      throw new BackstopException(
          "This server is PostgreSQL %d, but Backstop needs %d or later. Upgrade the server."
              .formatted(major, OLDEST_SERVER));
    }
    database.noteEncoding(tx.sql("schema.encoding").one(row -> row.getString(1)));
    return major;
  }

  private int apply(Transaction tx) throws SQLException {
    tx.sql("schema.lock").bind("table", table).forEach(row -> {});
    int found = version(tx); // another instance may have been first
    if (found == 0) {
      if (!tx.sql("schema.exists")
          .bind("schema", database.schema())
          .one(row -> row.getBoolean(1))) {
        tx.sql("schema.create").update();
      }
      tx.sql("schema.create_migration_table").update();
    }
    for (int version = found + 1; version <= scripts.size(); version++) {
      execute(tx, scripts.get(version - 1));
      tx.sql("schema.record_version").bind("version", version).update();
    }
    return scripts.size();
  }

  private static void execute(Transaction tx, String script) throws SQLException {
    try (Statement statement = tx.connection().createStatement()) {
      statement.execute(script);
    }
  }

  private int version(Transaction tx) throws SQLException {
    boolean exists =
        tx.sql("schema.has_migration_table")
            .bind("schema", database.schema())
            .one(row -> row.getBoolean(1));
    int found = exists ? tx.sql("schema.version").one(row -> row.getInt(1)) : 0;
    if (found > scripts.size()) {
      throw new BackstopException(
          "Schema %s is at version %d, newer than this code's %d. Upgrade Backstop to the release that migrated it."
              .formatted(database.schema(), found, scripts.size()));
    }
    return found;
  }

  private <R> R explained(String verb, Supplier<R> step) {
    try {
      return step.get();
    } catch (StoreUnavailableException | StoreBusyException e) {
      String remedy =
          SqlErrors.state(e).equals("42501")
              ? "Grant this role the right, or use a role that has it."
              : e instanceof StoreRefusedException
                  ? "Check that the schema holds Backstop's tables only, unchanged."
                  : "Check the connection settings, and that the server is running.";
      throw new StoreUnavailableException(
          "Cannot %s schema %s: %s. %s"
              .formatted(verb, database.schema(), SqlErrors.describe(e), remedy),
          e);
    }
  }
}
