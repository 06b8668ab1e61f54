package dev.backstop.postgres.internal.writes;

import dev.backstop.postgres.internal.database.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the {@link Catalog}, and reads it again when a function, a rule or a trigger has changed.
 */
public final class CatalogCache {
  private static final Duration RECENT = Duration.ofSeconds(1);

  private volatile @Nullable Catalog last;
  private volatile long checkedAt;

  /** The catalog as this transaction sees it, for the price of one small query. */
  public Catalog current(Transaction tx) throws SQLException {
    long now = System.nanoTime();
    String version = tx.sql("catalog.version").one(row -> row.getString(1));
    Catalog catalog = last;
    if (catalog == null || !catalog.version.equals(version)) {
      catalog = new Catalog(version, constraints(tx), code(tx));
      last = catalog;
    }
    checkedAt = now;
    return catalog;
  }

  /** The catalog of at most a second ago, for transactions too many to look each time. */
  public Catalog recent(Transaction tx) throws SQLException {
    Catalog catalog = last;
    return catalog != null && System.nanoTime() - checkedAt < RECENT.toNanos()
        ? catalog
        : current(tx);
  }

  /** The catalog as it was last read. */
  public Optional<Catalog> last() {
    return Optional.ofNullable(last);
  }

  /** For changes that its version does not show, such as a constraint's new name. */
  public void forget() {
    last = null;
  }

  private static DeferredConstraints constraints(Transaction tx) throws SQLException {
    return DeferredConstraints.of(
        tx.sql("catalog.deferrable_constraints")
            .list(
                row ->
                    new DeferredConstraints.Named(
                        row.getString(1),
                        row.getBoolean(2),
                        row.getBoolean(3),
                        row.getBoolean(4),
                        row.getBoolean(5),
                        row.getBoolean(6))));
  }

  private static UserCode code(Transaction tx) throws SQLException {
    return new UserCode(
        tx.sql("catalog.functions")
            .list(row -> new UserCode.Function(row.getString(1), row.getString(2))),
        tx.sql("catalog.triggers")
            .list(
                row ->
                    new UserCode.Trigger(row.getString(1), row.getString(2), row.getBoolean(3))));
  }
}
