package dev.backstop.postgres.internal.database;

import dev.backstop.spi.StoreBusyException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shows why instances cannot write their heartbeats, without writing. One transaction holds a
 * shared advisory lock for each, whose two keys are the instance and the SQLSTATE. Any role can
 * read those in {@code pg_locks}, and they go when the process does. Thread-safe.
 */
public final class OutageSignals {
  private static final Logger log = LoggerFactory.getLogger(OutageSignals.class);
  private static final int SQLSTATE_RADIX = 36;
  // Well within the limit of the transaction.
  private static final long RENEWAL = TimeUnit.SECONDS.toNanos(3);

  private final Database database;
  private final Map<UUID, String> wanted = new ConcurrentHashMap<>();
  private final ReentrantLock lock = new ReentrantLock();
  private Map<UUID, String> shown = Map.of();
  private @Nullable Loan loan;
  private long shownAt;

  OutageSignals(Database database) {
    this.database = database;
  }

  /** The words for a signal's second key. */
  public static String describe(long signal) {
    String digits = Long.toString(signal, SQLSTATE_RADIX).toUpperCase(Locale.ROOT);
    String state = "0".repeat(Math.max(0, 5 - digits.length())) + digits;
    String why =
        switch (state) {
          case "53100" -> "its disk is full";
          case "53200" -> "it is out of memory";
          case "25006" -> "it is read-only";
          case "42501" -> "the role lacks a right";
          default -> "the instance's log has the error";
        };
    return "PostgreSQL takes no writes from it: %s (SQLSTATE %s)".formatted(why, state);
  }

  /** Shows the failure for a few seconds. Call it again for as long as it lasts. */
  public void show(UUID instance, String sqlState) {
    if (sqlState.matches("[0-9A-Z]{5}")) {
      wanted.put(instance, sqlState);
      update();
    }
  }

  /** Stops showing the instance's failure, if it has one. */
  public void withdraw(UUID instance) {
    if (wanted.remove(instance) != null) {
      update();
    }
  }

  private void update() {
    lock.lock();
    try {
      Map<UUID, String> now = Map.copyOf(wanted);
      if (!now.equals(shown) || System.nanoTime() - shownAt > RENEWAL) {
        replaceWith(now);
      }
    } finally {
      lock.unlock();
    }
  }

  /** The old transaction ends last, so that readers see no gap. */
  private void replaceWith(Map<UUID, String> signals) {
    try (Loan unused = loan) {
      loan = null;
      shown = signals;
      shownAt = System.nanoTime();
      if (!signals.isEmpty()) {
        loan = database.borrow(Limits.SHORT, false);
        hold(loan, List.copyOf(signals.entrySet()));
      }
    } catch (SQLException | StoreBusyException e) {
      log.debug("Could not show why heartbeats fail", e);
    }
  }

  private void hold(Loan on, List<Map.Entry<UUID, String>> signals) throws SQLException {
    new Transaction(
            database, on.connection, List.of(Database.READ_COMMITTED, Limits.SHORT.statement()))
        .sql("upkeep.signal_outage")
        .bindUuids("instances", signals.stream().map(Map.Entry::getKey).toList())
        .bindLongs(
            "states",
            signals.stream().map(each -> Long.parseLong(each.getValue(), SQLSTATE_RADIX)).toList())
        .forEach(row -> {});
  }
}
