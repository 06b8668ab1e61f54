package dev.backstop.postgres.internal.messages;

import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.database.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * A group's turn: a lock for its consumer, and one for each table that its statements name, which
 * makes different consumers of one table take turns too.
 */
final class GroupTurn {
  // Longer than a group without a turn waits. In a deadlock that one gives way, and so learns.
  private static final Duration ROW_LOCK_WAIT = Duration.ofMillis(400);
  private static final int PARTS_OF_PATIENCE = 10;
  private static final long ASK_EVERY_NANOS = TimeUnit.MILLISECONDS.toNanos(4);

  /** What came of asking for the turn. */
  enum Answer {
    MISSED,
    TAKEN,
    /** Taken, by a transaction whose snapshot is older than the last holder's commit. */
    TAKEN_TOO_LATE_TO_SEE
  }

  private GroupTurn() {}

  /** Waits for little more than {@code patience}, which is the transaction's lock timeout. */
  static Answer take(Scope scope, Transaction tx, Set<String> tables, Duration patience)
      throws SQLException {
    int[] locks =
        IntStream.concat(
                IntStream.of(scope.consumerId()), tables.stream().mapToInt(String::hashCode))
            .sorted()
            .toArray();
    int space = ("backstop turns of " + scope.database().schema()).hashCode();
    askWithoutQueueing(tx, space, locks[0], patience.dividedBy(PARTS_OF_PATIENCE));
    List<Boolean> oneSnapshot;
    try {
      oneSnapshot =
          tx.sql("turns.take")
              .bind("space", space)
              .bindArray("locks", "int4", locks)
              .list(row -> row.getBoolean("one_snapshot"));
    } catch (SQLException e) {
      if (SqlErrors.isContention(e)) {
        return Answer.MISSED;
      }
      throw e;
    }
    tx.limitLockWaits(ROW_LOCK_WAIT);
    return oneSnapshot.get(0) ? Answer.TAKEN_TOO_LATE_TO_SEE : Answer.TAKEN;
  }

  /**
   * A statement that waits for a lock holds a snapshot, so PostgreSQL keeps every version of the
   * shared rows that is written meanwhile, and each update walks past them all. Asking again and
   * again holds none. It is not fair, which is why a group joins the queue in the end.
   */
  private static void askWithoutQueueing(Transaction tx, int space, int lock, Duration atMost)
      throws SQLException {
    long deadline = System.nanoTime() + atMost.toNanos();
    while (deadline - System.nanoTime() > ASK_EVERY_NANOS
        && !Thread.currentThread().isInterrupted()
        && !tx.sql("turns.try_first")
            .bind("space", space)
            .bind("lock", lock)
            .one(row -> row.getBoolean(1))) {
      LockSupport.parkNanos(ASK_EVERY_NANOS);
    }
  }
}
