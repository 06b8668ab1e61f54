package dev.backstop.postgres.internal.triage;

import dev.backstop.FailureKind;
import dev.backstop.Origin;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Transaction;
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
import java.util.UUID;
import java.util.stream.Collectors;

/** Reads single dead letters. */
final class DeadLetterReader {
  private DeadLetterReader() {}

  static Page<DeadLetter> list(Transaction tx, Filter filter, long after, int limit)
      throws SQLException {
    Page<Long> ids =
        Pages.cut(FilteredSql.ids(tx, filter, after, Pages.size(limit) + 1), limit, id -> id);
    return new Page<>(byIds(tx, ids.items()), ids.next());
  }

  /** Those of these messages that are dead letters. */
  static List<DeadLetter> byIds(Transaction tx, List<Long> ids) throws SQLException {
    return List.copyOf(
        tx.sql("dead_letters.list")
            .bindLongs("ids", ids)
            .list(row -> deadLetter(row, tx.codecOfMessage(row))));
  }

  static Details show(Transaction tx, long id) throws SQLException {
    List<Step> steps = steps(tx, id);
    return TriageErrors.deadLetterOrThrow(
        tx,
        id,
        tx.sql("dead_letters.show")
            .bind("id", id)
            .first(row -> details(row, steps, tx.codecOfMessage(row))));
  }

  static Payload payload(Transaction tx, long id) throws SQLException {

    return TriageErrors.deadLetterOrThrow(
        tx,
        id,
        tx.sql("dead_letters.payload")
            .bind("id", id)
            .first(row -> payload(row, tx.codecOfMessage(row))));
  }

  static Payload payload(ResultSet row, ColumnCodec codec) throws SQLException {
    return new Payload(
        codec.decodePayload(row.getBytes("payload"), row.getBytes("headers")),
        codec.decodeEdit(row.getBytes("edited_payload")),
        codec.decodeText(row.getString("readable_view")),
        null);
  }

  /** The attempts in a message's {@code history} column. */
  static List<ExportLine.Attempt> history(ResultSet row, ColumnCodec codec) throws SQLException {
    return ExportJson.list(row.getString("history"), ExportLine.Attempt.class).stream()
        .map(attempt -> attempt.withReason(codec.decodeText(attempt.reason())))
        .toList();
  }

  static List<Step> steps(Transaction tx, long id) throws SQLException {
    return tx.sql("dead_letters.steps")
        .bind("id", id)
        .list(
            row -> {
              String name = row.getString("name");
              ColumnCodec codec =
                  tx.codecToRead(row).step(row.getObject("inbox_hash", UUID.class), name);
              return new Step(
                  name,
                  row.getString("state").equals("intent"),
                  row.getString("instance"),
                  Columns.instant(row, "started_at"),
                  Columns.instant(row, "deadline"),
                  codec.showResult(row.getBytes("result")));
            });
  }

  private static DeadLetter deadLetter(ResultSet row, ColumnCodec codec) throws SQLException {
    return new DeadLetter(
        row.getLong("id"),
        row.getString("consumer"),
        Origin.parse(row.getString("origin")),
        row.getBytes("key"),
        FailureKind.ofLabel(row.getString("kind")),
        Columns.text(row, "cause"),
        Verdict.ofLabel(row.getString("verdict")),
        Columns.risks(row, "open_risks"),
        Columns.text(row, "summary"),
        codec.showText(row.getString("reason")),
        row.getInt("attempts"),
        row.getInt("redrives"),
        Columns.instant(row, "failed_at"),
        row.getBoolean("edited"),
        row.getBoolean("capped"));
  }

  private static Details details(ResultSet row, List<Step> steps, ColumnCodec codec)
      throws SQLException {
    DeadLetter letter = deadLetter(row, codec);
    List<Obstacle> obstacles = new ArrayList<>();
    for (Risk risk : letter.risks()) {
      String particulars =
          switch (risk) {
            case RULE -> codec.showText(row.getString("objection"));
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
      obstacles.add(Obstacles.needsFix(letter.reason(), steps));
    }
    if (letter.capped()) {
      obstacles.add(Obstacles.CAPPED);
    }
    Integer size = row.getObject("payload_size", Integer.class);
    return new Details(
        letter,
        List.copyOf(obstacles),
        Columns.risks(row, "accepted_risks"),
        codec.showHeaders(row.getBytes("headers")),
        Instant.ofEpochMilli(row.getLong("timestamp")),
        Columns.instant(row, "stored_at"),
        size == null ? OptionalInt.empty() : OptionalInt.of(size),
        codec.showText(row.getString("stack_trace")),
        attempts(row, codec),
        steps);
  }

  static List<Details.Attempt> attempts(ResultSet row, ColumnCodec codec) throws SQLException {
    return ExportJson.list(row.getString("history"), ExportLine.Attempt.class).stream()
        .map(
            attempt ->
                new Details.Attempt(
                    attempt.attempt(),
                    attempt.failedAt(),
                    FailureKind.ofLabel(attempt.kind()),
                    codec.showText(attempt.reason()),
                    attempt.instance(),
                    attempt.version()))
        .toList();
  }
}
