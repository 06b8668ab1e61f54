package dev.backstop.postgres.internal.writes;

import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link Catalog}, and reads it again when a function or a trigger has changed. */
public final class CatalogCache {
  private static final Duration RECENT = Duration.ofSeconds(1);

  private final Database database;
  private volatile @Nullable Catalog last;
  private volatile long checkedAt;

  /** Reads nothing yet. */
  public CatalogCache(Database database) {
    this.database = database;
  }

  /** The catalog as this transaction sees it, for the price of one small query. */
  public Catalog current(Connection connection) throws SQLException {
    long now = System.nanoTime();
    String version = read(connection, "catalog.version", row -> row.getString(1)).get(0);
    Catalog catalog = last;
    if (catalog == null || !catalog.version.equals(version)) {
      catalog = new Catalog(version, constraints(connection), code(connection));
      last = catalog;
    }
    checkedAt = now;
    return catalog;
  }

  /** The catalog of at most a second ago, for transactions too many to look each time. */
  public Catalog recent(Connection connection) throws SQLException {
    Catalog catalog = last;
    return catalog != null && System.nanoTime() - checkedAt < RECENT.toNanos()
        ? catalog
        : current(connection);
  }

  /** The catalog as it was last read. */
  public Optional<Catalog> last() {
    return Optional.ofNullable(last);
  }

  /** For changes that its version does not show, such as a constraint's new name. */
  public void forget() {
    last = null;
  }

  private DeferredConstraints constraints(Connection connection) throws SQLException {
    return DeferredConstraints.of(
        read(
            connection,
            "catalog.deferrable_constraints",
            row ->
                new DeferredConstraints.Named(
                    row.getString(1),
                    row.getBoolean(2),
                    row.getBoolean(3),
                    row.getBoolean(4),
                    row.getBoolean(5),
                    row.getBoolean(6))));
  }

  private UserCode code(Connection connection) throws SQLException {
    return new UserCode(
        read(
            connection,
            "catalog.functions",
            row -> new UserCode.Function(row.getString(1), row.getString(2))),
        read(
            connection,
            "catalog.triggers",
            row -> new UserCode.Trigger(row.getString(1), row.getString(2), row.getBoolean(3))));
  }

  private <T> List<T> read(Connection connection, String name, SqlCall.RowMapper<T> mapper)
      throws SQLException {
    return new Transaction(database, connection, List.of()).sql(name).list(mapper);
  }
}
