package dev.backstop.postgres.internal.triage;

import static java.nio.charset.StandardCharsets.UTF_8;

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
        tx.sql("dead_letters.list").bindLongs("ids", ids).list(row -> deadLetter(row, tx.codec())));
  }

  static Details show(Transaction tx, long id) throws SQLException {
    List<Step> steps = steps(tx, id);
    return TriageErrors.deadLetterOrThrow(
        tx,
        id,
        tx.sql("dead_letters.show").bind("id", id).first(row -> details(row, steps, tx.codec())));
  }

  static Payload payload(Transaction tx, long id) throws SQLException {
    ColumnCodec codec = tx.codec();
    return TriageErrors.deadLetterOrThrow(
        tx, id, tx.sql("dead_letters.payload").bind("id", id).first(row -> payload(row, codec)));
  }

  static Payload payload(ResultSet row, ColumnCodec codec) throws SQLException {
    return new Payload(
        codec.decode(row.getBytes("payload")),
        codec.decode(row.getBytes("edited_payload")),
        codec.decodeText(row.getString("readable_view")));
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
              byte[] result = tx.codec().decode(row.getBytes("result"));
              return new Step(
                  row.getString("name"),
                  row.getString("state").equals("intent"),
                  row.getString("instance"),
                  Columns.instant(row, "started_at"),
                  Columns.instant(row, "deadline"),
                  result == null ? null : new String(result, UTF_8));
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
        Columns.decodedText(row, "reason", codec),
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
            case RULE -> Columns.decodedText(row, "objection", codec);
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
        codec.decodeHeaders(row.getBytes("headers")),
        Instant.ofEpochMilli(row.getLong("timestamp")),
        Columns.instant(row, "stored_at"),
        size == null ? OptionalInt.empty() : OptionalInt.of(size),
        Columns.decodedText(row, "stack_trace", codec),
        attempts(row, codec),
        steps);
  }

  static List<Details.Attempt> attempts(ResultSet row, ColumnCodec codec) throws SQLException {
    return history(row, codec).stream()
        .map(
            attempt ->
                new Details.Attempt(
                    attempt.attempt(),
                    attempt.failedAt(),
                    FailureKind.ofLabel(attempt.kind()),
                    attempt.reason(),
                    attempt.instance(),
                    attempt.version()))
        .toList();
  }
}
