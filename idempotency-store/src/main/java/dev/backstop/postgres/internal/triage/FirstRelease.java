package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.database.Transaction;
import java.sql.SQLException;
import java.util.Optional;

/** Refuses the changes that a live instance of release 0.1.0 would not follow. */
final class FirstRelease {
  private FirstRelease() {}

  /** {@code otherwise} says what that instance would do, and the remedy. */
  static void requireNone(Transaction tx, int consumerId, String otherwise) throws SQLException {
    Optional<String> instance =
        tx.sql("instances.of_first_release")
            .bind("consumer", consumerId)
            .first(row -> row.getString(1));
    if (instance.isPresent()) {
      throw TriageErrors.refused(
          "instance %s runs Backstop 0.1.0, and %s", instance.get(), otherwise);
    }
  }
}
