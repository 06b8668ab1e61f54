package dev.backstop.postgres.internal.writes;

import dev.backstop.postgres.internal.database.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the {@link Catalog}, and reads it again when a function, a rule or a trigger has changed.
 */
public final class CatalogCache {
  private static final Duration RECENT = Duration.ofSeconds(1);
  private static final Duration RECENT_LINKS = Duration.ofSeconds(5);

  private volatile @Nullable Catalog last;
  private volatile long checkedAt;
  private volatile long linksCheckedAt;

  /** The catalog as this transaction sees it, for the price of one small query. */
  public Catalog current(Transaction tx) throws SQLException {
    long now = System.nanoTime();
    String version = tx.sql("catalog.version").one(row -> row.getString(1));
    Catalog catalog = last;
    if (catalog == null || !catalog.version.equals(version) || linksChanged(tx, catalog, now)) {
      catalog = read(tx, version);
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

  /** The version does not show them, and they are too dear to read each time. */
  private boolean linksChanged(Transaction tx, Catalog catalog, long now) throws SQLException {
    if (!catalog.code.catchesLockErrors() || now - linksCheckedAt < RECENT_LINKS.toNanos()) {
      return false;
    }
    linksCheckedAt = now;
    return !catalog.links.equals(links(tx));
  }

  private Catalog read(Transaction tx, String version) throws SQLException {
    List<UserCode.Function> functions =
        tx.sql("catalog.functions")
            .list(row -> new UserCode.Function(row.getString(1), row.getString(2)));
    List<UserCode.Trigger> triggers =
        tx.sql("catalog.triggers")
            .list(
                row -> new UserCode.Trigger(row.getString(1), row.getString(2), row.getBoolean(3)));
    // Only code that catches lock errors is followed along links.
    boolean catches =
        functions.stream().anyMatch(each -> CaughtLockErrors.in(SqlText.searchable(each.body())));
    Set<UserCode.Link> links = catches ? links(tx) : Set.of();
    linksCheckedAt = System.nanoTime();
    return new Catalog(
        version,
        constraints(tx),
        new UserCode(functions, triggers, links),
        links,
        CaughtLockErrors.liftLockTimeout(tx.topology()));
  }

  private static Set<UserCode.Link> links(Transaction tx) throws SQLException {
    return Set.copyOf(
        tx.sql("catalog.links").list(row -> new UserCode.Link(row.getString(1), row.getString(2))));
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
}
