package dev.backstop.postgres.internal.messages;

import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.writes.CatalogCache;
import dev.backstop.spi.OpenTransaction;
import dev.backstop.spi.RehearsalTransaction;
import dev.backstop.spi.Rehearsals;
import dev.backstop.spi.TransactionOpener;
import dev.backstop.spi.Write;
import dev.backstop.triage.Rehearsal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The transaction of a key's rehearsal. Nothing here or in what it lends can commit. */
public final class RolledBackTransaction implements RehearsalTransaction {
  private static final long LOOK_EVERY = TimeUnit.MILLISECONDS.toNanos(50);
  // The loan lasts 5 s longer than one handler may, and the next message may need all of that.
  private static final long LONGEST = TimeUnit.SECONDS.toNanos(4);

  // Shorter than a group waits, so that in a deadlock it is the rehearsal that gives way.
  private static final Duration LOCK_WAIT = Duration.ofMillis(200);

  private final LentTransaction lent;
  private final long began = System.nanoTime();
  private long lookedAt = began;
  private Map<String, Rehearsal.TableWrites> counted;

  private RolledBackTransaction(LentTransaction lent) throws SQLException {
    this.lent = lent;
    lent.statements().limitLockWaits(LOCK_WAIT).connection();
    this.counted = writtenRows();
  }

  /** See {@link Rehearsals#begin}. */
  public static RolledBackTransaction begin(
      Scope scope, CatalogCache catalogs, @Nullable TransactionOpener opener, Duration patience)
      throws InterruptedException {
    LentTransaction lent =
        LentTransaction.begin(scope, catalogs, opener, patience, Lending.ONE_MESSAGE);
    try {
      return new RolledBackTransaction(lent);
    } catch (SQLException | RuntimeException e) {
      lent.close();
      throw SqlErrors.translate(e);
    }
  }

  @Override
  public OpenTransaction lent() {
    return lent;
  }

  @Override
  public List<Rehearsal.TableWrites> check(List<Write> writes) throws Exception {
    try {
      lent.refuseViolation();
      lent.execute(writes);
      if (lent.framework != null) {
        lent.framework.rehearseCommit();
        lent.execute(List.of()); // what its callbacks have queued
      }
      lent.refuseViolation();
      lent.settings.endMessage();
      Map<String, Rehearsal.TableWrites> before = counted;
      counted = writtenRows();
      return counted.values().stream()
          .map(now -> plus(now, before.get(now.table()), -1))
          .filter(rows -> rows.inserted() + rows.updated() + rows.deleted() > 0)
          .toList();
    } catch (Exception e) {
      throw lent.explain(e);
    }
  }

  @Override
  public boolean mustEnd() {
    long now = System.nanoTime();
    if (now - began > LONGEST || !lent.settings.allowAnotherMessage()) {
      return true;
    } else if (now - lookedAt < LOOK_EVERY) {
      return false;
    }
    lookedAt = now;
    try {
      return lent.statements().sql("rehearsals.is_in_the_way").one(row -> row.getBoolean(1));
    } catch (SQLException e) {
      return true;
    }
  }

  private Map<String, Rehearsal.TableWrites> writtenRows() throws SQLException {
    Map<String, Rehearsal.TableWrites> tables = new HashMap<>();
    lent.statements()
        .sql("rehearsals.written_rows")
        .forEach(
            row -> {
              Rehearsal.TableWrites rows =
                  new Rehearsal.TableWrites(
                      row.getString("name"),
                      row.getLong("inserted"),
                      row.getLong("updated"),
                      row.getLong("deleted"));
              tables.merge(
                  rows.table(),
                  rows,
                  (ofOnePartition, ofAnother) -> plus(ofOnePartition, ofAnother, 1));
            });
    return tables;
  }

  private static Rehearsal.TableWrites plus(
      Rehearsal.TableWrites rows, Rehearsal.@Nullable TableWrites other, int times) {
    return other == null
        ? rows
        : new Rehearsal.TableWrites(
            rows.table(),
            rows.inserted() + times * other.inserted(),
            rows.updated() + times * other.updated(),
            rows.deleted() + times * other.deleted());
  }
}
