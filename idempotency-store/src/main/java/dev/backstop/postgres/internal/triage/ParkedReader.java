package dev.backstop.postgres.internal.triage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.FailureKind;
import dev.backstop.Origin;
import dev.backstop.postgres.internal.database.CipherException;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Hashes;
import dev.backstop.triage.Details;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Page;
import dev.backstop.triage.ParkedCause;
import dev.backstop.triage.ParkedDetails;
import dev.backstop.triage.ParkedMessage;
import dev.backstop.triage.ParkedMessage.LastFailure;
import dev.backstop.triage.ParkedMessage.WaitsFor;
import dev.backstop.triage.ParkedTally;
import dev.backstop.triage.Payload;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads parked messages. */
final class ParkedReader {
  private static final int TALLY_BATCH = 10_000;

  private ParkedReader() {}

  /** The ids of the first parked messages after {@code after} that match. */
  static List<Long> ids(Transaction tx, Filter filter, long after, int limit) throws SQLException {
    String index = filter.keyBytes().isPresent() ? "key" : "consumer";
    return FilteredSql.slices(
        filter,
        after,
        limit,
        (slice, left) ->
            FilteredSql.call(tx, "parked.page", slice)
                .bind("index", slice.ids().isPresent() ? "id" : index)
                .bind("after", after)
                .bind("limit", left)
                .list(row -> row.getLong(1)));
  }

  /** A page, from a filter that was narrowed to at most one more than it holds. */
  static Page<ParkedMessage> list(Transaction tx, Filter narrowed, int limit) throws SQLException {
    List<List<Long>> found = IdBatches.of(narrowed, limit + 1);
    Page<Long> ids = Pages.cut(found.isEmpty() ? List.of() : found.get(0), limit, id -> id);
    return new Page<>(byIds(tx, ids.items()), ids.next());
  }

  /** Those of these messages that are parked. */
  static List<ParkedMessage> byIds(Transaction tx, List<Long> ids) throws SQLException {
    return List.copyOf(
        tx.sql("parked.list")
            .bindLongs("ids", ids)
            .bind("maxHeld", ParkedMessage.MAX_HELD)
            .list(row -> message(row, tx.codecOfMessage(row))));
  }

  static Optional<ParkedDetails> show(Transaction tx, long id) throws SQLException {
    List<ParkedMessage> found = byIds(tx, List.of(id));
    if (found.isEmpty()) {
      return Optional.empty();
    }
    List<Details.Step> steps = DeadLetterReader.steps(tx, id);
    return tx.sql("parked.show")
        .bind("id", id)
        .first(
            row ->
                new ParkedDetails(
                    found.get(0),
                    tx.codecOfMessage(row).showHeaders(row.getBytes("headers")),
                    Instant.ofEpochMilli(row.getLong("timestamp")),
                    payload(row, tx.codecOfMessage(row)),
                    DeadLetterReader.attempts(row, tx.codecOfMessage(row)),
                    steps));
  }

  private static Payload payload(ResultSet row, ColumnCodec codec) throws SQLException {
    try {
      return DeadLetterReader.payload(row, codec);
    } catch (CipherException e) {
      return new Payload(null, null, null, ColumnCodec.standIn(e));
    }
  }

  /** Counts the messages that the filter has been narrowed to. */
  static ParkedTally tally(TriageTransactions transactions, Filter narrowed) {
    Map<List<String>, Group> groups = new HashMap<>();
    for (List<Long> ids : IdBatches.of(narrowed, TALLY_BATCH)) {
      transactions
          .run(tx -> tx.sql("parked.groups").bindLongs("ids", ids).list(row -> group(row, tx)))
          .forEach(group -> groups.merge(group.key(), group, Group::plus));
    }
    Collection<Group> all = groups.values();
    return new ParkedTally(
        narrowed,
        fingerprint(narrowed),
        all.stream().map(group -> group.cause.consumer()).distinct().sorted().toList(),
        all.stream().mapToLong(group -> group.cause.count()).sum(),
        all.stream().mapToLong(Group::awaitingRetry).sum(),
        all.stream()
            .map(Group::cause)
            .filter(cause -> !cause.id().isEmpty())
            .sorted(
                Comparator.comparingLong(ParkedCause::count)
                    .reversed()
                    .thenComparing(ParkedCause::id))
            .toList());
  }

  /** Covers only which messages they are, since each attempt changes the rest. */
  static String fingerprint(Filter narrowed) {
    Fingerprint all = Fingerprint.EMPTY;
    for (List<Long> ids : IdBatches.of(narrowed, TALLY_BATCH)) {
      all = all.plus(ids.stream().map(id -> Hashes.digest(id.toString().getBytes(UTF_8))).toList());
    }
    return all.text();
  }

  private static ParkedMessage message(ResultSet row, ColumnCodec codec) throws SQLException {
    WaitsFor waitsFor = waitsFor(row);
    return new ParkedMessage(
        row.getLong("id"),
        row.getString("consumer"),
        Origin.parse(row.getString("origin")),
        row.getBytes("key"),
        row.getString("cause") == null
            ? null
            : new LastFailure(
                FailureKind.ofLabel(row.getString("kind")),
                row.getString("cause"),
                Columns.text(row, "summary"),
                codec.showText(row.getString("reason"))),
        row.getInt("attempts"),
        Columns.instant(row, "stored_at"),
        waitsFor,
        Columns.instantOrNull(row, "next_try_at"),
        switch (waitsFor) {
          case DEAD_LETTER -> OptionalLong.of(row.getLong("dead_letter"));
          case EARLIER_MESSAGE -> OptionalLong.of(row.getLong("earlier_message"));
          default -> OptionalLong.empty();
        },
        row.getInt("held_behind"));
  }

  private static WaitsFor waitsFor(ResultSet row) throws SQLException {
    if (row.getObject("dead_letter") != null) {
      return WaitsFor.DEAD_LETTER;
    } else if (row.getObject("earlier_message") != null) {
      return WaitsFor.EARLIER_MESSAGE;
    } else if (row.getBoolean("running")) {
      return WaitsFor.RESULT;
    } else if (row.getBoolean("held_for_redrive")) {
      return WaitsFor.REDRIVE;
    } else if (row.getBoolean("paused")) {
      return WaitsFor.RESUME;
    } else if (!row.getBoolean("is_read")) {
      return WaitsFor.INSTANCE;
    }
    if (row.getObject("next_try_at") == null) {
      return WaitsFor.TURN;
    }
    return row.getBoolean("deferred") ? WaitsFor.DEFERRAL : WaitsFor.RETRY;
  }

  private static Group group(ResultSet row, Transaction tx) throws SQLException {
    String kind = row.getString("kind");
    return new Group(
        new ParkedCause(
            Columns.text(row, "cause"),
            row.getString("consumer"),
            kind == null ? FailureKind.TRANSIENT : FailureKind.ofLabel(kind),
            Columns.text(row, "summary"),
            row.getLong("count"),
            row.getLong("held_behind"),
            Columns.instant(row, "first_parked"),
            Columns.instant(row, "next_try_at"),
            row.getLong("example_id"),
            Columns.shownText(row, "reason", tx)),
        row.getLong("awaiting_retry"));
  }

  /** The messages of one cause. Those that were never tried have a cause with an empty id. */
  private record Group(ParkedCause cause, long awaitingRetry) {
    List<String> key() {
      return List.of(cause.consumer(), cause.id());
    }

    Group plus(Group other) {
      return new Group(
          new ParkedCause(
              cause.id(),
              cause.consumer(),
              cause.kind(),
              cause.summary(),
              cause.count() + other.cause.count(),
              cause.heldBehind() + other.cause.heldBehind(),
              Collections.min(List.of(cause.firstParked(), other.cause.firstParked())),
              Collections.min(List.of(cause.nextTryAt(), other.cause.nextTryAt())),
              cause.exampleId(),
              cause.exampleReason()),
          awaitingRetry + other.awaitingRetry);
    }
  }
}
