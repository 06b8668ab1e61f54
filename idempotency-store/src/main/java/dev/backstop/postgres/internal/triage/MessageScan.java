package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Narrowing;
import dev.backstop.triage.ScanProgress;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * Finds the ids that a filter selects, a batch in each transaction. Payloads are matched here and
 * never in SQL, which sees only their stored form.
 */
final class MessageScan {
  private static final int BATCH = 5000;

  private final TriageTransactions transactions;
  private final ScanProgress progress;

  /** Gives the next ids that meet a filter's other conditions. */
  private interface Candidates {
    List<Long> next(Transaction tx, Filter filter, long after, int limit) throws SQLException;
  }

  MessageScan(TriageTransactions transactions, ScanProgress progress) {
    this.transactions = transactions;
    this.progress = progress;
  }

  /** The filter in a form that SQL can apply to dead letters. */
  Filter deadLetters(Filter filter) {
    return deadLetters(filter, 0, Integer.MAX_VALUE);
  }

  /** The same, for no more than the first {@code limit} after an id. */
  Filter deadLetters(Filter filter, long after, int limit) {
    return Narrowing.needsPayloads(filter)
        ? narrow(FilteredSql::ids, filter, after, limit)
        : filter;
  }

  /** The filter in a form that SQL can apply to all that this change may touch. */
  Filter forChange(Action change, Filter filter) {
    if (change == Action.WITHDRAW_FIX && Narrowing.needsPayloads(filter)) {
      return narrow(FilteredSql::idsWithRedriven, filter, 0, Integer.MAX_VALUE);
    }
    return deadLetters(change == Action.ERASE ? filter.forErasure() : filter);
  }

  /** The filter, narrowed to the first {@code limit} parked messages after an id that match. */
  Filter parked(Filter filter, long after, int limit) {
    if (filter.verdict().isPresent()) {
      throw TriageErrors.invalid("a parked message has no verdict; leave that filter out");
    }
    return narrow(ParkedReader::ids, filter, after, limit);
  }

  /** The filter, narrowed to all the parked messages that match. */
  Filter parked(Filter filter) {
    return parked(filter, 0, Integer.MAX_VALUE);
  }

  private Filter narrow(Candidates candidates, Filter wanted, long from, int limit) {
    // Ends at those that exist now, however fast more are failing.
    Filter filter = transactions.run(tx -> FilteredSql.untilNow(tx, wanted));
    PayloadMatcher matcher =
        Narrowing.needsPayloads(filter) ? new PayloadMatcher(filter.where()) : null;
    Filter others = Narrowing.withoutWhere(filter);
    int size = matcher == null ? Math.min(limit, BATCH) : BATCH;
    LongStream.Builder found = LongStream.builder();
    long scanned = 0;
    long matches = 0;
    long notJson = filter.notJson();
    long after = from;
    while (matches < limit) {
      long start = after;
      List<Long> batch = transactions.run(tx -> candidates.next(tx, others, start, size));
      Matches matching =
          matcher == null
              ? new Matches(batch, 0)
              : matching(batch, matcher, Narrowing.isForErasure(filter));
      notJson += matching.notJson;
      matching.ids.forEach(found::add);
      scanned += batch.size();
      matches += matching.ids.size();
      if (matcher != null) {
        progress.scanned(scanned, matches);
      }
      if (batch.size() < size) {
        break;
      }
      after = batch.get(size - 1);
    }
    return Narrowing.narrowedTo(filter, found.build().limit(limit).toArray(), notJson);
  }

  private Matches matching(List<Long> ids, PayloadMatcher matcher, boolean forErasure) {
    Set<Long> matching = new TreeSet<>();
    Set<Long> notJson = new HashSet<>();
    Consumer<StoredPayload> test =
        stored -> {
          if (matcher.matches(stored)) {
            matching.add(stored.id());
          } else if (forErasure && !matcher.canRead(stored)) {
            notJson.add(stored.id());
          }
        };
    if (forErasure) {
      StoredPayload.forEachWithOriginals(transactions, ids, test);
    } else {
      StoredPayload.forEach(transactions, ids, test);
    }
    notJson.removeAll(matching);
    return new Matches(List.copyOf(matching), notJson.size());
  }

  private record Matches(List<Long> ids, int notJson) {}
}
