package dev.backstop.postgres.internal.messages;

import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Knows where in the index of due times to look for keys. While vacuum is blocked, every time that
 * a key was ever due at stays at the front of that index, so a search begins behind them. A sweep
 * from the very front finds, now and then, what has become due further back. Thread-safe.
 */
public final class DueKeys {
  private static final long SHORTEST_SWEEP_INTERVAL = TimeUnit.SECONDS.toNanos(2);
  // Sweeping takes at most this share of the time.
  private static final int ONE_PART_IN = 20;

  private final Scope scope;
  private final AtomicReference<Instant> noneBefore = new AtomicReference<>(Instant.EPOCH);
  private volatile long sweepAt = System.nanoTime();

  private record Found(@Nullable Duration dueIn, Instant noneBefore) {}

  public DueKeys(Scope scope) {
    this.scope = scope;
  }

  /** How long until a key is due that this instance may run; empty if none is within seconds. */
  public Optional<Duration> next(Transaction tx) throws SQLException {
    Instant from = searchFrom();
    long began = System.nanoTime();
    if (from != null && began - sweepAt < 0) {
      Found found = search(tx, from);
      noneBefore.compareAndSet(from, found.noneBefore()); // Unless a sweep knows better by now.
      return Optional.ofNullable(found.dueIn());
    }
    sweepAt = began + SHORTEST_SWEEP_INTERVAL;
    try {
      Found found = search(tx, null);
      noneBefore.set(found.noneBefore());
      return Optional.ofNullable(found.dueIn());
    } finally {
      sweepAt =
          began + Math.max(SHORTEST_SWEEP_INTERVAL, ONE_PART_IN * (System.nanoTime() - began));
    }
  }

  /** The due time at which a search may begin; null for the front. */
  @Nullable Instant searchFrom() {
    return scope.database().vacuumHorizon().blocked().isPresent() ? noneBefore.get() : null;
  }

  private Found search(Transaction tx, @Nullable Instant from) throws SQLException {
    return tx.sql("keys.next_due")
        .bind("consumer", scope.consumerId())
        .bindTexts("sources", scope.registration().sources())
        .bind("version", scope.registration().version())
        .bind("from", from)
        .one(
            row -> {
              scope.clock().follow(Columns.instant(row, "now"));
              return new Found(
                  row.getObject("due_in") == null ? null : Duration.ofMillis(row.getLong("due_in")),
                  Columns.instant(row, "none_before"));
            });
  }
}
