package dev.backstop.postgres.internal.triage;

import dev.backstop.Origin;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.triage.Page;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Unprocessed;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** Says which messages a redrive did not process, and why. */
final class RedriveResults {
  private static final String NOT_RECORDED = "the instance that handled it recorded no reason";

  private RedriveResults() {}

  static Page<Unprocessed> unprocessed(Transaction tx, long redriveId, long after, int limit)
      throws SQLException {
    Redrive.Kind kind = Redrives.find(tx, redriveId).kind();
    List<Unprocessed> rows =
        tx.sql("redrive_results.unprocessed")
            .bind("redrive", redriveId)
            .bind("after", after)
            .bind("limit", Pages.size(limit) + 1)
            .list(
                row ->
                    kind == Redrive.Kind.REDRIVE ? unprocessed(row, tx) : ofOtherReplay(row, kind));
    return Pages.cut(rows, limit, Unprocessed::id);
  }

  private static Unprocessed unprocessed(ResultSet row, Transaction tx) throws SQLException {
    long id = row.getLong("message_id");
    String because = row.getString("because");
    if (row.getString("state").equals("skipped")) {
      return new Unprocessed(
          id,
          Unprocessed.Result.SKIPPED,
          because == null ? NOT_RECORDED : whySkipped(because),
          null);
    }
    String reason = Columns.shownText(row, "reason", tx);
    return new Unprocessed(
        id,
        Unprocessed.Result.FAILED,
        reason.isBlank() ? Objects.requireNonNullElse(because, NOT_RECORDED) : reason,
        null);
  }

  private static Unprocessed ofOtherReplay(ResultSet row, Redrive.Kind kind) throws SQLException {
    boolean skipped = row.getString("state").equals("skipped");
    String because = Objects.requireNonNullElse(row.getString("because"), "it is missing");
    String origin = row.getString("origin");
    return new Unprocessed(
        row.getLong("message_id"),
        skipped ? Unprocessed.Result.SKIPPED : Unprocessed.Result.FAILED,
        skipped && kind == Redrive.Kind.REPROCESS ? whyNotReprocessed(because) : because,
        origin == null ? null : Origin.parse(origin));
  }

  private static String whyNotReprocessed(String label) {
    return switch (label) {
      case "stands-parked" -> "it had not been applied yet, and runs by itself";
      case "stands-dead" -> "it is a dead letter, which only a redrive runs";
      case "stands-discarded" -> "it was discarded or erased";
      case "stands-expired" -> "it had expired, and was never applied";
      case "stands-ignored", "ignored" -> "the consumer ignores it";
      case "stands-missing" ->
          "the inbox does not show that it was ever applied; 'reconcile' says more";
      case "earlier-copy" ->
          "it was applied before the start of the range, so it is a copy of an earlier message";
      case "edited" ->
          "it is a copy of a message that was applied with an edit, or its own edit was not kept";
      case "not-reprocessable" -> "an instance that is not reprocessable took it";
      case "first-release" -> "an instance of Backstop 0.1.0 started before its turn";
      default -> whySkipped(label);
    };
  }

  private static String whySkipped(String label) {
    return switch (label) {
      case "gone" -> "it was no longer stored: someone had discarded or redriven it";
      case "redriven" -> "another redrive had taken it since the plan was made";
      case "given-up" -> "someone gave up on it while it waited to run";
      case "blocked" -> "an earlier dead letter of its key blocks it";
      case "expired" -> "it was older than expireAfter, so it was deleted without running";
      case "deferred" ->
          "it is deferred, or waits behind a deferred message; it stays parked, and runs by itself then";
      case "ignored" -> "the consumer now ignores it, so it was deleted without being applied";
      case "copy" -> "it was a copy of another dead letter, which stays; this one was deleted";
      default -> Obstacles.ofLabel(label).reason();
    };
  }
}
