package dev.backstop.postgres.internal.triage;

import dev.backstop.FailureKind;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.spi.StoredText;
import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Narrowing;
import dev.backstop.triage.Verdict;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls the statements that select dead letters by a {@link Filter}. */
final class FilteredSql {
  private static final Instant END_OF_TIME = Instant.parse("9999-01-01T00:00:00Z");

  private static final int SLICE = 1000;

  private FilteredSql() {}

  /** A call of this statement, with the filter's conditions bound. */
  static SqlCall call(Transaction tx, String name, Filter filter) throws SQLException {
    if (Narrowing.needsPayloads(filter)) {
      throw new IllegalStateException(name + " cannot match payloads; MessageScan must go first");
    }
    return tx.sql(name)
        .bind("consumer", KnownConsumer.idOrNull(tx, filter.consumer().orElse(null)))
        .bind("cause", filter.cause().map(cause -> StoredText.of(cause, 100)).orElse(null))
        .bind("key", filter.keyBytes().orElse(null))
        .bind("kind", filter.kind().map(FailureKind::label).orElse(null))
        .bind("verdict", filter.verdict().map(Verdict::label).orElse(null))
        .bind("since", filter.since().map(FilteredSql::storable).orElse(null))
        .bind("until", filter.until().map(FilteredSql::storable).orElse(null))
        .bindArray("ids", "int8", Narrowing.idsAfter(filter, 0, Integer.MAX_VALUE).orElse(null));
  }

  /** The ids of the first dead letters after {@code after} that match. */
  static List<Long> ids(Transaction tx, Filter filter, long after, int limit) throws SQLException {
    return MessageRef.ids(deadLetters(tx, filter, null, null, after, limit));
  }

  /** The same, with the messages that are parked in a redrive on the strength of a fix. */
  static List<Long> idsWithRedriven(Transaction tx, Filter filter, long after, int limit)
      throws SQLException {
    List<MessageRef> dead = deadLetters(tx, filter, null, null, after, limit);
    return MessageRef.ids(withRedriven(tx, dead, filter, after, limit));
  }

  /** The first messages after {@code after} that match, and that the action would change. */
  static List<MessageRef> page(
      Transaction tx,
      Filter filter,
      @Nullable Action action,
      @Nullable String risk,
      long after,
      int limit)
      throws SQLException {
    List<MessageRef> dead = deadLetters(tx, filter, action, risk, after, limit);
    return action == Action.WITHDRAW_FIX ? withRedriven(tx, dead, filter, after, limit) : dead;
  }

  /** The dead letters were read first, so none is missed that a redrive takes in between. */
  private static List<MessageRef> withRedriven(
      Transaction tx, List<MessageRef> dead, Filter filter, long after, int limit)
      throws SQLException {
    List<MessageRef> redriven =
        slices(
            filter,
            after,
            limit,
            (slice, left) ->
                MessageRef.from(
                    call(tx, "parked.fixed_in_redrive", slice)
                        .bind("after", after)
                        .bind("limit", left)));
    return Stream.concat(dead.stream(), redriven.stream())
        .distinct()
        .sorted(Comparator.comparingLong(MessageRef::id))
        .limit(limit)
        .toList();
  }

  private static List<MessageRef> deadLetters(
      Transaction tx,
      Filter filter,
      @Nullable Action action,
      @Nullable String risk,
      long after,
      int limit)
      throws SQLException {
    return slices(
        filter,
        after,
        limit,
        (slice, left) ->
            MessageRef.from(
                call(tx, "filtered.page", slice)
                    .bind("action", action == null ? null : action.label())
                    .bind("risk", risk)
                    .bind("index", mostSelectiveIndex(slice))
                    .bind("after", after)
                    .bind("limit", left)));
  }

  /** Reads at most {@code limit} rows by a filter. */
  interface PageQuery<T> {
    List<T> read(Filter filter, int limit) throws SQLException;
  }

  /** Fills a page. A narrowed filter's ids go in slices, or each page would send them all. */
  static <T> List<T> slices(Filter filter, long after, int limit, PageQuery<T> query)
      throws SQLException {
    if (!Narrowing.isNarrowed(filter)) {
      return query.read(filter, limit);
    }
    List<T> page = new ArrayList<>();
    long[] ids = Narrowing.idsAfter(filter, after, SLICE).orElseThrow();
    while (ids.length > 0 && page.size() < limit) {
      page.addAll(query.read(filter.ids(LongStream.of(ids).boxed().toList()), limit - page.size()));
      ids = Narrowing.idsAfter(filter, ids[ids.length - 1], SLICE).orElseThrow();
    }
    return page;
  }

  /** The database's time. */
  static Instant now(Transaction tx) throws SQLException {
    return tx.sql("overview.now").one(row -> Columns.instant(row, "now"));
  }

  /** The filter, narrowed to what has failed by now. */
  static Filter untilNow(Transaction tx, Filter filter) throws SQLException {
    Instant now = now(tx);
    return filter.until(filter.until().filter(now::isAfter).orElse(now));
  }

  private static String mostSelectiveIndex(Filter filter) {
    if (filter.ids().isPresent()) {
      return "id";
    }
    if (filter.keyBytes().isPresent()) {
      return "key";
    }
    if (filter.cause().isPresent()) {
      return "cause";
    }
    return filter.consumer().isPresent() ? "consumer" : "id";
  }

  private static Instant storable(Instant time) {
    return time.isBefore(Instant.EPOCH)
        ? Instant.EPOCH
        : time.isAfter(END_OF_TIME) ? END_OF_TIME : time;
  }
}
