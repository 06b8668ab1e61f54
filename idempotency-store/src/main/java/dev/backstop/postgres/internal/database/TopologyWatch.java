package dev.backstop.postgres.internal.database;

import dev.backstop.BackstopException;
import java.sql.SQLException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds out a database's {@link Topology}, and remembers it. Thread-safe. */
final class TopologyWatch {
  private static final Logger log = LoggerFactory.getLogger(TopologyWatch.class);

  private final Database database;
  private volatile Topology current = new OneServer();
  private volatile boolean warned;

  private record State(
      boolean isCoordinator, boolean hasShards, boolean hasFunctions, boolean anyDistributed) {}

  TopologyWatch(Database database) {
    this.database = database;
  }

  Topology current() {
    return current;
  }

  /** See {@link Transaction#readTopology}. */
  Topology read(Transaction tx) throws SQLException {
    boolean distributed =
        tx.sql("citus.is_installed").one(row -> row.getBoolean(1)) && hasShards(tx);
    if (distributed != current.isDistributed()) {
      current = distributed ? new CitusCluster(database) : new OneServer();
    }
    return current;
  }

  private boolean hasShards(Transaction tx) throws SQLException {
    String schema = database.schema();
    State state =
        tx.sql("citus.state")
            .one(
                row ->
                    new State(
                        row.getBoolean("is_coordinator"),
                        row.getBoolean("has_shards"),
                        row.getBoolean("has_functions"),
                        row.getBoolean("any_distributed")));
    if (!state.isCoordinator()) {
      throw new BackstopException(
          "This server is a worker of its Citus cluster. Connect to the coordinator.");
    }
    refuseMisplacedTables(tx);
    if (state.hasShards() != state.hasFunctions()) {
      throw new BackstopException(
          "Table %s.inbox has been %s by hand. Run 'redrive-cli migrate --distribute'."
              .formatted(schema, state.hasShards() ? "distributed" : "undistributed"));
    }
    if (!state.hasShards() && state.anyDistributed() && !warned) {
      warned = true;
      log.warn(
          "This database has distributed tables, but {}.inbox is not one. A crash can then apply a message to them twice. If handlers write to them, run 'redrive-cli migrate --distribute'.",
          schema);
    }
    return state.hasShards();
  }

  private void refuseMisplacedTables(Transaction tx) throws SQLException {
    Optional<String> misplaced =
        tx.sql("citus.misplaced")
            .bindTexts("tables", MigrationScripts.tables(database.schema()))
            .first(row -> row.getString(1));
    if (misplaced.isPresent()) {
      throw new BackstopException(
          "Only the inbox may be distributed, by its hash and in one copy, but %s. Undo that with undistribute_table."
              .formatted(misplaced.get()));
    }
  }
}
