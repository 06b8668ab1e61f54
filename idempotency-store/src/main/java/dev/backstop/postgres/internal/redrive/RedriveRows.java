package dev.backstop.postgres.internal.redrive;

import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Labels;
import dev.backstop.triage.Redrive.State;
import dev.backstop.triage.RedriveOptions;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reads and ends a row of the table {@code redrive}, for the engine and for operators alike. */
public final class RedriveRows {
  private RedriveRows() {}

  public static State state(ResultSet row) throws SQLException {
    return Labels.parse(State.class, "redrive state", row.getString("state"));
  }

  public static RedriveOptions options(ResultSet row) throws SQLException {
    RedriveOptions options = RedriveOptions.defaults().canary(row.getInt("canary"));
    options = row.getBoolean("holds_keys") ? options : options.letPass();
    long limit = row.getLong("max_messages");
    double rate = row.getDouble("rate");
    options = limit > 0 ? options.limit(limit) : options;
    return rate > 0 ? options.rate(rate) : options;
  }

  public static void end(Transaction tx, long id, State state, @Nullable String because)
      throws SQLException {
    tx.sql("redrives.end")
        .bind("redrive", id)
        .bind("state", state.label())
        .bind("because", because)
        .update();
  }
}
