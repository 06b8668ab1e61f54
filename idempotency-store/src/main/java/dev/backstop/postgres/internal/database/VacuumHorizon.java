package dev.backstop.postgres.internal.database;

import dev.backstop.spi.StoredText;
import dev.backstop.spi.Upkeep;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The oldest transaction whose view of the tables vacuum must keep. While it stays the same, every
 * row that is changed or deleted stays in the indexes, and each lookup steps over it. Thread-safe.
 */
public final class VacuumHorizon {
  private static final Duration BLOCKED_AFTER = Duration.ofSeconds(3);

  private volatile @Nullable Sighting last;

  private record Sighting(String xid, long since, Upkeep.BlockedVacuum what) {}

  VacuumHorizon() {}

  /** Looks once. It is timed by these looks, since a role cannot see when another's began. */
  public void look(Transaction tx) throws SQLException {
    Sighting before = last;
    long now = System.nanoTime();
    last =
        tx.sql("upkeep.vacuum_horizon")
            .first(
                row -> {
                  String xid = row.getString("xid");
                  long since = before != null && before.xid().equals(xid) ? before.since() : now;
                  return new Sighting(
                      xid,
                      since,
                      new Upkeep.BlockedVacuum(
                          StoredText.line(row.getString("holder"), 300, ' '),
                          Duration.ofNanos(now - since),
                          row.getLong("dead_rows")));
                })
            .orElse(null);
  }

  /** See {@link Upkeep#blockedVacuum}. */
  public Optional<Upkeep.BlockedVacuum> blocked() {
    return Optional.ofNullable(last)
        .map(Sighting::what)
        .filter(what -> what.lasted().compareTo(BLOCKED_AFTER) >= 0);
  }
}
