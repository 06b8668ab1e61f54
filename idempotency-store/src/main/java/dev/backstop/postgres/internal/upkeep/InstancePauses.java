package dev.backstop.postgres.internal.upkeep;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Upkeep;
import dev.backstop.triage.Action;
import java.sql.SQLException;

/** The stored pauses as one instance meets them, and the one that it may begin itself. */
final class InstancePauses {
  private final int consumerId;
  private final String version;

  private record Row(Upkeep.StoredPauses own, boolean pausesOtherVersions) {}

  InstancePauses(Scope scope) {
    this.consumerId = scope.consumerId();
    this.version = scope.registration().version();
  }

  /** Also ends the pauses of versions that this one has replaced. */
  Upkeep.StoredPauses read(Transaction tx) throws SQLException {
    Row read =
        tx.sql("pauses.read")
            .bind("consumer", consumerId)
            .bind("version", version)
            .first(
                row ->
                    new Row(
                        new Upkeep.StoredPauses(
                            row.getString("paused_because"),
                            row.getString("intake_paused_because"),
                            row.getString("share_pause"),
                            row.getBoolean("superseded"),
                            row.getBoolean("held_for_reprocess")),
                        row.getBoolean("pauses_other_versions")))
            .orElse(new Row(Upkeep.StoredPauses.NONE, false));
    if (read.pausesOtherVersions()
        && tx.sql("pauses.end_for_departed_versions").bind("consumer", consumerId).update() > 0) {
      audit(tx, Action.RESUME, "the version that reached maxDeadLetterShare has been replaced");
    }
    return read.own();
  }

  boolean pauseOwnVersion(Transaction tx, String reason) throws SQLException {
    int paused =
        tx.sql("pauses.pause_version")
            .bind("consumer", consumerId)
            .bind("version", version)
            .bind("reason", reason)
            .update();
    if (paused > 0) {
      audit(tx, Action.PAUSE, reason);
    }
    return paused > 0;
  }

  private void audit(Transaction tx, Action action, String reason) throws SQLException {
    String detail = version.isEmpty() ? "intake" : "intake version=" + version;
    new AuditedChange(AuditedChange.SYSTEM, action, detail, reason).record(tx, consumerId);
  }
}
