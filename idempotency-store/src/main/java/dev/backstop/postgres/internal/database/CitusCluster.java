package dev.backstop.postgres.internal.database;

import static java.util.Objects.requireNonNull;

import dev.backstop.spi.StoreUnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * An inbox that is spread over the workers of a Citus cluster.
 *
 * <p>Citus commits on the coordinator first and on each worker afterwards, and there is no snapshot
 * across them. The gap is a moment, or after a failure lasts until Citus has recovered. A key's
 * next message that ran in it could read what its predecessor had already replaced. So a commit
 * counts only once it has reached every worker, and whoever learns of another's commit, from an
 * inbox row or a stored message, waits for the same.
 */
final class CitusCluster implements Topology {
  private static final String COMPLETION_UNKNOWN = "40003";
  private static final Pattern INBOX = Pattern.compile("\\.inbox\\b(?!')");
  private static final Pattern CHANGE_OF_INBOX =
      Pattern.compile("\\b(?:update|delete\\s+from)\\s+\\S+\\.inbox\\b");

  private final Database database;
  private final Map<String, NamedSql> own;
  private final Map<String, NamedSql> adapted = new ConcurrentHashMap<>();

  CitusCluster(Database database) {
    this.database = database;
    this.own = Database.statementsIn("citus", database.schema());
  }

  @Override
  public boolean isDistributed() {
    return true;
  }

  @Override
  public NamedSql adapt(NamedSql sql) {
    return adapted.computeIfAbsent(
        sql.name(),
        name -> {
          NamedSql chosen = own.getOrDefault("citus." + name, sql);
          return INBOX.matcher(chosen.text()).find()
              ? new NamedSql(name, Planning.SHARDS, chosen.text(), chosen.parameters())
              : chosen;
        });
  }

  /** Every insert into the inbox is an {@code insert ... select}, which needs no such help. */
  @Override
  public List<String> before(NamedSql sql) {
    return sql.planning() == Planning.SHARDS && CHANGE_OF_INBOX.matcher(sql.text()).find()
        ? atomicCommit()
        : List.of();
  }

  @Override
  public List<String> atomicCommit() {
    return List.of(requireNonNull(own.get("citus.require_two_phases")).text());
  }

  /**
   * Citus passes on SET LOCAL if asked to, and never set_config. It is to pass on nothing of a
   * handler's, which could not be put back for the next message.
   */
  @Override
  public List<String> remoteLockTimeout(String value) {
    return List.of(
        "set local citus.propagate_set_commands = 'local'",
        "set local lock_timeout = " + value,
        "set local citus.propagate_set_commands = default");
  }

  @Override
  public void commit(Connection connection) throws SQLException {
    connection.clearWarnings();
    connection.commit();
    // A warning is all that Citus says when a worker has missed the second phase.
    if (connection.getWarnings() != null) {
      awaitCommits(new Transaction(database, connection, List.of()));
    }
  }

  @Override
  public void awaitCommits(Transaction tx) throws SQLException {
    Optional<String> node;
    try {
      node = tx.sql("citus.unresolved_commit").first(row -> row.getString(1));
    } catch (SQLException e) {
      if (SqlErrors.isOutage(e)) {
        throw e;
      }
      throw new SQLException(
          "a Citus worker cannot be asked for its commits: " + SqlErrors.describe(e),
          COMPLETION_UNKNOWN);
    }
    if (node.isPresent()) {
      throw new SQLException(
          "a commit has not finished on Citus node %s, which Citus mends within citus.recover_2pc_interval"
              .formatted(node.get()),
          COMPLETION_UNKNOWN);
    }
  }

  @Override
  public void awaitCommits() {
    database.transaction(
        Limits.SHORT,
        tx -> {
          try {
            awaitCommits(tx);
            return true;
          } catch (SQLException e) {
            // Partial, since the coordinator can still record why the consumer is paused.
            throw new StoreUnavailableException(
                "PostgreSQL is unavailable: " + SqlErrors.describe(e), e, true);
          }
        });
  }

  /** So does a shard that moves. A commit that is stuck holds some too, and is an outage. */
  @Override
  public boolean holdsLocks() {
    boolean moving =
        database.transaction(
            Limits.SHORT, tx -> tx.sql("citus.is_moving_shards").one(row -> row.getBoolean(1)));
    if (!moving) {
      awaitCommits();
    }
    return moving;
  }
}
