package dev.backstop.postgres.internal.upkeep;

import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.StoreRefusedException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches the server's other sessions, for all the consumers of a store. Thread-safe. */
public final class ServerWatch {
  private static final Logger log = LoggerFactory.getLogger(ServerWatch.class);
  private static final Duration TERMINATION_MARGIN = Duration.ofSeconds(2);
  // A little less than a second, so that a lone consumer's every heartbeat gets the turn.
  private static final long INTERVAL = TimeUnit.MILLISECONDS.toNanos(900);

  private final Database database;
  private final AtomicLong dueAt = new AtomicLong(System.nanoTime());
  private volatile boolean mayReadHorizon = true;

  public ServerWatch(Database database) {
    this.database = database;
  }

  /** See {@link dev.backstop.spi.Upkeep#watchServer}. */
  void lookIfDue() {
    long now = System.nanoTime();
    long due = dueAt.get();
    if (now - due < 0 || !dueAt.compareAndSet(due, now + INTERVAL)) {
      return;
    }
    try {
      database.transaction(Limits.SHORT, this::look);
    } catch (StoreRefusedException e) {
      if (!mayReadHorizon) {
        throw e;
      }
      mayReadHorizon = false;
      log.warn("A transaction that blocks vacuum will go unnoticed. {}.", e.getMessage());
    }
  }

  /** Whether there is, or just was, a transaction of Backstop's that is older than this. */
  boolean terminateStopped(Duration olderThan) {
    return database.transaction(Limits.SHORT, tx -> terminateStopped(tx, olderThan));
  }

  private boolean look(Transaction tx) throws SQLException {
    boolean found = terminateStopped(tx, TERMINATION_MARGIN);
    if (mayReadHorizon) {
      database.vacuumHorizon().look(tx);
    }
    return found;
  }

  private static boolean terminateStopped(Transaction tx, Duration olderThan) throws SQLException {
    List<Boolean> old =
        tx.sql("upkeep.terminate_stopped")
            .bind("margin", TERMINATION_MARGIN.toMillis())
            .bind("olderThan", olderThan.toMillis())
            .list(row -> row.getBoolean(1));
    int terminated = Collections.frequency(old, true);
    if (terminated > 0) {
      log.warn(
          "Terminated {} transaction(s) of a Backstop process that is stopped or cut off. They rolled back, and their messages will run again.",
          terminated);
    }
    return !old.isEmpty();
  }
}
