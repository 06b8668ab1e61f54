package dev.backstop.postgres.internal.replay;

import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.triage.Redrive;
import java.sql.SQLException;
import java.util.List;

/** A replay that needs something of the instances. */
public record ActiveReplay(long id, Redrive.Kind kind, Redrive.State state) {

  /** Those of one consumer. */
  public static List<ActiveReplay> of(Transaction tx, int consumerId) throws SQLException {
    return tx.sql("redrive_engine.active")
        .bind("consumer", consumerId)
        .list(
            row ->
                new ActiveReplay(row.getLong("id"), RedriveRows.kind(row), RedriveRows.state(row)));
  }

  /** Whether one instance must feed it. Any may take a step of the others. */
  public boolean needsCarrier() {
    return kind != Redrive.Kind.REDRIVE && !state.ended();
  }

  static List<Long> needingCarrier(List<ActiveReplay> replays) {
    return replays.stream().filter(ActiveReplay::needsCarrier).map(ActiveReplay::id).toList();
  }
}
