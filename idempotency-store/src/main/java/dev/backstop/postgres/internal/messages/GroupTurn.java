package dev.backstop.postgres.internal.messages;

import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.database.Transaction;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A group's turn: a lock for its consumer, and one for each table that its statements name, which
 * makes different consumers of one table take turns too.
 */
final class GroupTurn {
  // Longer than a group without a turn waits. In a deadlock that one gives way, and so learns.
  private static final String ROW_LOCK_WAIT = "set local lock_timeout = 400";

  /** What came of asking for the turn. */
  enum Answer {
    MISSED,
    TAKEN,
    /** Taken, by a transaction whose snapshot is older than the last holder's commit. */
    TAKEN_TOO_LATE_TO_SEE
  }

  private GroupTurn() {}

  /** Waits for as long as the transaction's lock timeout says. */
  static Answer take(Scope scope, Transaction tx, Set<String> tables) throws SQLException {
    int[] locks =
        IntStream.concat(
                IntStream.of(scope.consumerId()), tables.stream().mapToInt(String::hashCode))
            .sorted()
            .toArray();
    List<Boolean> oneSnapshot;
    try {
      oneSnapshot =
          tx.sql("turns.take")
              .bind("space", ("backstop turns of " + scope.database().schema()).hashCode())
              .bindArray("locks", "int4", locks)
              .list(row -> row.getBoolean("one_snapshot"));
    } catch (SQLException e) {
      if (SqlErrors.isContention(e)) {
        return Answer.MISSED;
      }
      throw e;
    }
    tx.sendWithNext(ROW_LOCK_WAIT);
    return oneSnapshot.get(0) ? Answer.TAKEN_TOO_LATE_TO_SEE : Answer.TAKEN;
  }
}
