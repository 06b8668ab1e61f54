package dev.backstop.postgres.internal.triage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.FailureKind;
import dev.backstop.Origin;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Details;
import dev.backstop.triage.Details.Obstacle;
import dev.backstop.triage.Details.Step;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Page;
import dev.backstop.triage.Payload;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Verdict;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** Reads single dead letters. */
final class DeadLetters {
  private DeadLetters() {}

  static Page<DeadLetter> list(Tx tx, Filter filter, long after, int limit) {
    List<DeadLetter> rows =
        tx.page("list", filter, after, Problems.pageSize(limit) + 1)
            .map((row, ctx) -> deadLetter(row))
            .list();
    return Rows.page(rows, limit, DeadLetter::id);
  }

  static Details show(Tx tx, long id) {
    List<Step> steps = steps(tx, id);
    return tx.query("show")
        .bind("id", id)
        .map((row, ctx) -> details(row, steps))
        .findOne()
        .orElseThrow(() -> Problems.noDeadLetter(tx, id));
  }

  static Payload payload(Tx tx, long id) {
    return tx.query("payload")
        .bind("id", id)
        .map((row, ctx) -> new Payload(row.getBytes("payload"), row.getBytes("edited_payload")))
        .findOne()
        .orElseThrow(() -> Problems.noDeadLetter(tx, id));
  }

  static List<Step> steps(Tx tx, long id) {
    return tx.query("steps")
        .bind("id", id)
        .map(
            (row, ctx) -> {
              byte[] result = row.getBytes("result");
              return new Step(
                  row.getString("name"),
                  row.getString("state").equals("intent"),
                  row.getString("instance"),
                  Rows.instant(row, "started_at"),
                  Rows.instant(row, "deadline"),
                  result == null ? null : new String(result, UTF_8));
            })
        .list();
  }

  private static DeadLetter deadLetter(ResultSet row) throws SQLException {
    return new DeadLetter(
        row.getLong("id"),
        row.getString("consumer"),
        Origin.parse(row.getString("origin")),
        row.getBytes("key"),
        FailureKind.ofLabel(row.getString("kind")),
        Rows.text(row, "cause"),
        Verdict.ofLabel(row.getString("verdict")),
        Rows.risks(row, "open_risks"),
        Rows.text(row, "summary"),
        Rows.text(row, "reason"),
        row.getInt("attempts"),
        row.getInt("redrives"),
        Rows.instant(row, "failed_at"),
        row.getBoolean("edited"));
  }

  private static Details details(ResultSet row, List<Step> steps) throws SQLException {
    DeadLetter letter = deadLetter(row);
    List<Obstacle> obstacles = new ArrayList<>();
    for (Risk risk : letter.risks()) {
      String particulars =
          switch (risk) {
            case RULE -> Rows.text(row, "objection");
            case IN_DOUBT ->
                steps.stream()
                    .filter(Step::inDoubt)
                    .map(Step::name)
                    .collect(Collectors.joining(", "));
            default -> "";
          };
      obstacles.add(Obstacles.of(risk, particulars));
    }
    if (row.getBoolean("needs_fix")) {
      obstacles.add(Obstacles.NEEDS_FIX);
    }
    if (row.getBoolean("capped")) {
      obstacles.add(Obstacles.CAPPED);
    }
    Integer size = row.getObject("payload_size", Integer.class);
    return new Details(
        letter,
        List.copyOf(obstacles),
        Rows.risks(row, "accepted_risks"),
        new ColumnCodec().decodeHeaders(row.getBytes("headers")),
        Instant.ofEpochMilli(row.getLong("timestamp")),
        Rows.instant(row, "stored_at"),
        size == null ? OptionalInt.empty() : OptionalInt.of(size),
        Rows.text(row, "stack_trace"),
        Json.list(row.getString("history"), Line.Attempt.class).stream()
            .map(
                attempt ->
                    new Details.Attempt(
                        attempt.attempt(),
                        attempt.failedAt(),
                        FailureKind.ofLabel(attempt.kind()),
                        attempt.reason(),
                        attempt.instance()))
            .toList(),
        steps);
  }
}
