package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.triage.Page;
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
    Redrives.find(tx, redriveId);
    List<Unprocessed> rows =
        tx.sql("redrive_results.unprocessed")
            .bind("redrive", redriveId)
            .bind("after", after)
            .bind("limit", Pages.size(limit) + 1)
            .list(row -> unprocessed(row, tx));
    return Pages.cut(rows, limit, Unprocessed::id);
  }

  private static Unprocessed unprocessed(ResultSet row, Transaction tx) throws SQLException {
    long id = row.getLong("message_id");
    String because = row.getString("because");
    if (row.getString("state").equals("skipped")) {
      return new Unprocessed(
          id, Unprocessed.Result.SKIPPED, because == null ? NOT_RECORDED : whySkipped(because));
    }
    String reason = Columns.shownText(row, "reason", tx);
    return new Unprocessed(
        id,
        Unprocessed.Result.FAILED,
        reason.isBlank() ? Objects.requireNonNullElse(because, NOT_RECORDED) : reason);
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
