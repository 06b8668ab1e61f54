package dev.backstop.postgres.internal.triage;

import dev.backstop.BackstopException;
import dev.backstop.postgres.internal.database.CipherException;
import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import dev.backstop.triage.TriageException;
import dev.backstop.triage.TriageException.Problem;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Runs triage's work in transactions. */
final class TriageTransactions {
  private static final int TRIES = 5;

  /** Live messages wait for the locks of a client that is suspended, until this limit ends it. */
  private static final Limits HOLDING_LOCKS =
      new Limits(Duration.ofSeconds(2), Duration.ofSeconds(30));

  private final Database database;

  TriageTransactions(Database database) {
    this.database = database;
  }

  /** For work that may read a whole table, and locks nothing that a consumer needs. */
  <R extends @Nullable Object> R run(Database.Work<R> work) {
    return forPerson(Limits.LONG, work);
  }

  /** For work that locks a bounded number of rows. */
  <R> R change(Database.Work<R> work) {
    return forPerson(
        HOLDING_LOCKS,
        tx -> {
          tx.readTopology(); // a console may be older than the inbox's distribution
          return work.in(tx);
        });
  }

  /** Tries again after a lock timeout or a deadlock, and words any failure. */
  private <R extends @Nullable Object> R forPerson(Limits limits, Database.Work<R> work) {
    for (int tries = 1; ; tries++) {
      try {
        return database.transaction(limits, work);
      } catch (StoreBusyException e) {
        boolean tooSlow = SqlErrors.state(e).equals("57014");
        if (tooSlow || tries == TRIES) {
          throw failure(
              Problem.UNAVAILABLE, e, tooSlow ? "narrow the filter, or try again" : "try again");
        }
      } catch (CipherException e) {
        throw TriageErrors.withoutKey(e);
      } catch (StoreUnavailableException e) {
        throw switch (SqlErrors.state(e)) {
          case "42501" -> failure(Problem.REFUSED, e, "connect as a role that may do this");
          case "25006" ->
              failure(Problem.REFUSED, e, "connect to the primary, as a role that may write");
          default ->
              failure(Problem.UNAVAILABLE, e, "check the database and its address, then try again");
        };
      }
    }
  }

  /** A {@link #change} with no result. */
  void use(WorkWithoutResult work) {
    change(
        tx -> {
          work.in(tx);
          return true;
        });
  }

  interface WorkWithoutResult {
    void in(Transaction tx) throws SQLException;
  }

  private static TriageException failure(Problem problem, BackstopException cause, String remedy) {
    String what =
        problem == Problem.REFUSED
            ? "PostgreSQL refused: " + SqlErrors.describe(cause)
            : String.valueOf(cause.getMessage());
    return new TriageException(problem, TriageErrors.oneLine(what + "; " + remedy), cause);
  }
}
