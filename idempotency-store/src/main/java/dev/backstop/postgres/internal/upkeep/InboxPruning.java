package dev.backstop.postgres.internal.upkeep;

import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
import java.sql.SQLException;

/** Deletes one consumer's inbox rows that are past the retention. */
interface InboxPruning {
  /** Looks at up to {@code size} rows, and says whether there may be more. */
  boolean prune(Transaction tx, int size) throws SQLException;

  static InboxPruning of(Scope scope) {
    int consumerId = scope.consumerId();
    if (scope.database().topology().isDistributed()) {
      return new ShardPruning(consumerId);
    }
    return (tx, size) ->
        tx.sql("inbox.prune")
            .bind("consumer", consumerId)
            .bind("batch", size)
            .one(row -> row.getInt(1) == size);
  }
}
