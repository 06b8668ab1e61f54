package dev.backstop.postgres.internal.writes;

import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.spi.Write;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.postgresql.jdbc.PgStatement;

/**
 * The time at which the driver cancels writes. The server's own timeout would not do: it starts
 * again for each statement of a batch.
 */
final class Cutoff {
  private static final String CANCELLED = "57014";

  private final long at;

  private Cutoff(long at) {
    this.at = at;
  }

  /** Runs the writes, and says whether they finished in time. If not, nothing may be committed. */
  static boolean runWithin(Duration limit, Connection connection, List<Write> writes)
      throws SQLException {
    Cutoff cutoff = new Cutoff(System.nanoTime() + limit.toNanos());
    try {
      Writes.runAll(connection, writes, cutoff::applyTo);
      if (!cutoff.passed()) {
        return true;
      }
    } catch (SQLException e) {
      if (!cutoff.passed() || SqlErrors.isOutage(e)) {
        throw e;
      } else if (SqlErrors.state(e).equals(CANCELLED) && SqlErrors.serverMessage(e) != null) {
        return false;
      }
    }
    // The request to cancel may be on its way still. It must not meet a later commit, which would
    // then stop waiting for its replica.
    connection.abort(Runnable::run);
    return false;
  }

  private boolean passed() {
    return System.nanoTime() - at >= 0;
  }

  private void applyTo(PreparedStatement statement) throws SQLException {
    if (passed()) {
      throw new SQLException("the time for the writes is up", CANCELLED);
    }
    // Rounded up, for the driver's clock too, so that whatever is cancelled is past the cutoff.
    long millis = TimeUnit.NANOSECONDS.toMillis(at - System.nanoTime()) + 3;
    if (statement.isWrapperFor(PgStatement.class)) {
      statement.unwrap(PgStatement.class).setQueryTimeoutMs(Math.max(1, millis));
    } else {
      statement.setQueryTimeout((int) (millis / 1_000 + 1));
    }
  }
}
